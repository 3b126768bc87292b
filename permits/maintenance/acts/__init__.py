"""The acts of maintenance: practices, the agreement, reports, and changes of owner."""
