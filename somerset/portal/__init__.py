"""What spans the apps: home pages, search, the API, the register, reports, import, backup and the demo."""
