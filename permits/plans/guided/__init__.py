"""Plan data entered a page at a time."""
