"""Codes that someone can type from paper: no letter that looks like another, in groups of four."""

from secrets import choice

from django.utils.crypto import salted_hmac

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
LOOKALIKES = str.maketrans("OIL", "011", "- ")


def normalize_code(code: str) -> str:
    """Return a typed code in the code's own alphabet, with no hyphens or spaces."""
    return code.upper().translate(LOOKALIKES)


def grouped(code: str) -> str:
    """Return a code as it is printed, with a hyphen after every four characters."""
    return "-".join(code[at : at + 4] for at in range(0, len(code), 4))


def random_code(length: int) -> str:
    return "".join(choice(ALPHABET) for _ in range(length))


def signature(purpose: str, text: str, length: int) -> str:
    """Return a code for this text that cannot be made without the secret key."""
    digest = salted_hmac(purpose, text, algorithm="sha256").digest()
    return "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[:length])
