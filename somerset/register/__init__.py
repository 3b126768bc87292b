"""The public register: what anyone may see without signing in."""
