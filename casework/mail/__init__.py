"""Sending the outbox, and the background tasks."""
