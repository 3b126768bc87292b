"""Finding the acts, clocks, settings and jobs that an app declares."""

from collections.abc import Collection
from importlib import import_module
from pkgutil import iter_modules

LOADED_BY_DJANGO = ("management", "migrations", "urls")


def autodiscover(package: str, skip: Collection[str] = ()) -> None:
    """Import every module of a package. Each declaration is registered by its name, so their order means
    nothing, and a new module needs no mention anywhere."""
    for module in iter_modules(import_module(package).__path__):
        if module.name in (*LOADED_BY_DJANGO, *skip):
            continue
        if module.ispkg:
            autodiscover(f"{package}.{module.name}")
        else:
            import_module(f"{package}.{module.name}")
