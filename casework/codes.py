"""Codes that someone can type from paper: no letter that looks like another, in groups of four."""

from secrets import choice

from django.utils.crypto import salted_hmac

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
LOOKALIKES = str.maketrans("OIL", "011", "- ")


def as_typed(code: str) -> str:
    return code.upper().translate(LOOKALIKES)


def grouped(code: str) -> str:
    return "-".join(code[at : at + 4] for at in range(0, len(code), 4))


def random_code(length: int) -> str:
    return "".join(choice(ALPHABET) for _ in range(length))


def signature(purpose: str, text: str, length: int) -> str:
    digest = salted_hmac(purpose, text, algorithm="sha256").digest()
    return "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[:length])
