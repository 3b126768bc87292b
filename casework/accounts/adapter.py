"""The portal's adapter for django-allauth."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import context
from django.conf import settings

from casework.letters.outbox import notify
from casework.village.models import Village


class AccountAdapter(DefaultAccountAdapter):
    def send_mail(self, template_prefix: str, email: str, details: dict[str, Any]) -> None:
        """Put account mail in the outbox, so that a mail server that is down loses no sign-up."""
        site = {"name": f"{Village.current()} storm water permits", "domain": settings.PORTAL_URL}
        details = details | {"request": context.request, "email": email, "current_site": site}
        message = self.render_mail(template_prefix, email, details)
        notify([email], message.subject, message.body, secret=True)
