"""Carrying a case's edition in the addresses of Help and the Chapter's pages."""

from typing import NamedTuple

from django.http import HttpRequest
from django.utils.http import urlencode

from casework.editions.history import amendments_in, differences, edition_named, key_on
from casework.editions.models import Amendment
from casework.localtime import today
from ordinance.edition import Edition

FIRST = "first"  # in an address, for the blank key
MOST_AMENDMENTS = 200


class ShownEdition(NamedTuple):
    """The edition whose figures a page gives."""

    key: str

    @property
    def edition(self) -> Edition:
        return edition_named(self.key)

    @property
    def is_todays(self) -> bool:
        return not differences(self.key, key_on(today()))

    @property
    def in_an_address(self) -> str:
        return self.key or FIRST

    @property
    def query(self) -> str:
        """Return what a link needs after its path to keep this edition, which for today's is nothing."""
        return "" if self.is_todays else f"?{urlencode({'edition': self.in_an_address})}"

    @property
    def in_words(self) -> str:
        if not self.key:
            return "as it was first adopted"
        return f"as amended through {amendments_in(self.key)[-1].number}"


def asked_for(request: HttpRequest) -> ShownEdition:
    """Return the edition that an address names, or today's if it names none that the Chapter has had."""
    named = request.GET.get("edition", "")
    if named == FIRST:
        return ShownEdition("")
    codes = [code for code in named.split()[:MOST_AMENDMENTS] if code.isalnum()]
    known = Amendment.objects.exclude(state=Amendment.State.DRAFT).filter(code__in=codes)
    if codes and list(known.values_list("code", flat=True)) == codes:
        return ShownEdition(" ".join(codes))
    return ShownEdition(key_on(today()))
