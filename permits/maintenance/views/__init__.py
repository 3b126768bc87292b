"""The pages of the agreement and the inventory, and the one that a notice's link opens."""
