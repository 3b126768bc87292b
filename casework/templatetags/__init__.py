"""Template tags and filters that every page and letter can use."""
