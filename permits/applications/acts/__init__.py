"""The acts that draft, file, correct and withdraw an application."""
