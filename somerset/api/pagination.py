"""Paging the API's lists."""
