"""The deadlines of maintenance."""
