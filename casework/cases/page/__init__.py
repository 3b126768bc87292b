"""A case's page: its overview and its tabs."""
