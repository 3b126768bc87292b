"""The acts that require, post, release and draw on a guarantee."""
