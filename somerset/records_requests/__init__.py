"""Requests for public records: the clerk's log of them, and the archive of a case that answers one."""
