"""The inventory of practices: loading it from a file, and keeping its lines up to date."""
