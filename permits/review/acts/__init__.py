"""The acts of the Village Engineer's review, and of requests for information and their answers."""
