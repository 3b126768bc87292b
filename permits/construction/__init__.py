"""Building under a permit (15-8-8(d), (f))."""
