"""The Chapter as data: whose it is, and each of its numbers. Plain Python."""
