"""The deadlines of construction."""
