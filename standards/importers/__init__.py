"""Readers that turn the files people upload into plan data."""
