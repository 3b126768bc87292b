"""The acts on an appeal, a request for review or a variance request."""
