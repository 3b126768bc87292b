"""The acts that cases of every kind share."""
