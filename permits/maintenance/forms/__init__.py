"""The forms of maintenance and of the inventory."""
