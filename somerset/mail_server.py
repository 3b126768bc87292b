"""The settings that `EMAIL_URL` stands for."""

from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

STARTTLS_PORTS, TLS_PORT = (587, 25), 465


def settings_for(url: str) -> dict[str, Any]:
    """Return Django's `EMAIL_*` settings for a URL, with the kind of TLS that its scheme and port imply."""
    try:
        config = {name: value for name, value in environ.Env.email_url_config(url).items() if value}
    except ValueError:  # whose own message would quote the password
        raise ImproperlyConfigured(
            "EMAIL_URL cannot be read. Percent-encode punctuation in its password, such as %23 for #."
        ) from None
    scheme, port = urlsplit(url).scheme, config.get("EMAIL_PORT")
    if not scheme.startswith("smtp"):
        return config
    implicit_tls = (
        port == TLS_PORT or scheme == "smtp+ssl" or (scheme == "smtps" and port not in STARTTLS_PORTS)
    )
    implicit_tls = implicit_tls or "EMAIL_USE_SSL" in config
    # A password never goes in the clear: a server that cannot start TLS gets no mail.
    starts_tls = not implicit_tls and bool(config.keys() & {"EMAIL_USE_TLS", "EMAIL_HOST_PASSWORD"})
    usual_port = TLS_PORT if implicit_tls else STARTTLS_PORTS[not starts_tls]
    return config | {
        "EMAIL_USE_SSL": implicit_tls,
        "EMAIL_USE_TLS": starts_tls,
        "EMAIL_PORT": port or usual_port,
    }
