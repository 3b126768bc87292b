"""The Village: its details, its settings, and the log of changes to them."""
