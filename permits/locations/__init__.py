"""Where sites and practices are."""
