"""The deadlines of an appeal."""
