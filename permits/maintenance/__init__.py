"""Maintenance and monitoring (15-8-10): the practices, the agreement, and the duties after the permit."""
