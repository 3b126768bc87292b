"""Taking in the application fee."""
