"""Template tags by which lower apps' templates show what was decided here."""
