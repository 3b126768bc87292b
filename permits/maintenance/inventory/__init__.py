"""The inventory of practices: reading it from a file, and keeping its lines up to date."""
