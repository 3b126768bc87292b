"""What anyone may see without signing in. A permit's own public page is in
`permits.construction.views.site`."""
