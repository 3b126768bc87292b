"""The account pages that are the portal's own. Signing up and signing in are allauth's."""
