"""The acts of construction: notices, the erosion log, plan modifications and extensions."""
