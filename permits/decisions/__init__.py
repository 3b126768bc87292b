"""Approval, disapproval, deemed approval and the permit."""
