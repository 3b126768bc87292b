"""The one file that holds the Chapter's names and numbers."""

import tomllib
from decimal import Decimal
from importlib.resources import files

CHAPTER_FILE = tomllib.loads((files("ordinance") / "chapter.toml").read_text("utf-8"), parse_float=Decimal)
