"""The acts that decide an application and issue its permit."""
