"""The project, and what spans its apps: work lists, search, the API, reports, import, backups, the demo."""
