"""What spans the apps: home pages, the demo and the server."""
