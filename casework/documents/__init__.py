"""A case's files: uploads, photographs, the sheets drawn from them, and seals."""
