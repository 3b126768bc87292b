"""Users, their roles, and who may open which page."""
