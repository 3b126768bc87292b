"""The map, and the page for loading its layers."""
