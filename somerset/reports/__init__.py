"""Reports for the office and the Board."""
