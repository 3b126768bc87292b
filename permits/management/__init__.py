"""The permits app's part of the command line."""
