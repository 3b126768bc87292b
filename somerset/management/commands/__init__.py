"""The commands that run, back up and check the portal."""
