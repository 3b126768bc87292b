"""The application: its draft, its filing, its states and its case page."""
