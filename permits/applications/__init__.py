"""The application: its draft, its filing and its life cycle."""
