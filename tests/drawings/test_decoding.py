"""Bytes into text."""

from io import BytesIO

import pytest

from drawings.decoding import decode
from standards.importers.tables import read_tables


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Xiong™", "Renée’s pond", "Žižek", "½ acre – “east”"])
def test_a_name_keeps_its_letters_however_it_was_saved(name, encoding):
    assert decode(name.encode(encoding)) == (name, encoding != "cp1252")
    [(_, lines)] = read_tables(BytesIO(f"Name,ID\r\n{name},1\r\n\x1a".encode(encoding)), [], len)
    assert lines == [(1, ["Name", "ID"]), (2, [name, "1"])]


def test_any_bytes_give_text_with_no_guess():
    assert decode("\ufeffPeña".encode("utf-16-be")).text == "Peña"
    assert decode(b"Pe\xf1a\x81") == ("Peña\x81", False)
    assert decode(b"").text == ""
