"""Storm water permits, from the pre-application meeting on (15-8-7 to 15-8-12)."""
