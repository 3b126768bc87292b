"""The forms for a plan's data, files and sheets, and for the Village's settings."""
