"""The application fee (15-8-12)."""
