"""The deadlines of review and of a permit's term."""
