"""Bringing plans that earlier releases stored up to date."""
