"""Filling in an application before it is filed."""
