"""The acts on a complaint and on a violation."""
