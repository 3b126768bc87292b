"""Amending the Chapter: its pages, trying a draft on past plans, and cases under the wrong edition."""
