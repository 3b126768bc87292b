"""Knowing a program by its token."""

from rest_framework import exceptions
from rest_framework.authentication import TokenAuthentication

from casework.accounts.models import Token, User
from casework.accounts.second_factor import lacks_second_factor


class BearerTokenAuthentication(TokenAuthentication):
    """Accepts a token made on the account page, unless its holder must first set up a second factor."""

    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if (user := Token.holder(key, Token.Use.API)) is None:
            raise exceptions.AuthenticationFailed("That token is unknown or revoked.")
        if lacks_second_factor(user):
            raise exceptions.PermissionDenied("Sign in to the portal, and set up your second factor first.")
        return user, None
