"""Sending the outbox by e-mail, and the pages for mail that could not be delivered."""
