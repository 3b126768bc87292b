"""What a mail server's failure means, and what to do about it."""

import smtplib
import socket
import ssl

# The first that fits is the one shown.
EXPLANATIONS: tuple[tuple[type[Exception], str], ...] = (
    (smtplib.SMTPAuthenticationError, "The mail server did not accept the portal's user name or password."),
    (smtplib.SMTPSenderRefused, "The mail server does not let the portal send from its address."),
    (smtplib.SMTPRecipientsRefused, "The mail server refused this address."),
    (smtplib.SMTPDataError, "The mail server refused this message."),
    (smtplib.SMTPNotSupportedError, "The mail server offers no safe way to send the portal's password."),
    (ssl.SSLError, "No secure connection could be made. Check the server's certificate, and the port."),
    (socket.gaierror, "The mail server's name was not found."),
    (OSError, "The mail server did not answer."),
    (Exception, "The message could not be made."),
)
SIGN_IN_CODES = (530, 535, 538)


def _replies(error: Exception) -> list[tuple[int, bytes | str]]:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return list(error.recipients.values())
    return [(error.smtp_code, error.smtp_error)] if isinstance(error, smtplib.SMTPResponseException) else []


def is_about_one_message(error: Exception) -> bool:
    """Say whether the server refused only this message. Otherwise the next would fail in the same way."""
    return isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError)


def is_permanent(error: Exception) -> bool:
    """Say whether the server refused this message permanently, so that another try is useless."""
    codes = [code for code, _ in _replies(error)]
    return is_about_one_message(error) and all(code >= 500 and code not in SIGN_IN_CODES for code in codes)


def in_words(error: Exception) -> str:
    """Describe a failure for staff, with the detail that whoever runs the portal will ask for."""
    said = " ".join(
        f"{code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"
        for code, text in _replies(error)
    )
    words = next(words for kind, words in EXPLANATIONS if isinstance(error, kind))
    return f"{words} ({said or f'{type(error).__name__}: {error}'})".replace("\0", "")[:1000]
