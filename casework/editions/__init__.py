"""The Board's amendments of the Chapter, and the editions that they make."""
