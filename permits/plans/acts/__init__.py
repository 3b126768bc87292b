"""The acts that change a plan's working copy, files and sheets."""
