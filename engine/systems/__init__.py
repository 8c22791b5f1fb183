"""Each folder here that exposes `SYSTEM` is a rule system, known by the folder's name."""

import importlib
import pkgutil
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.contract.system import System
    from engine.values import Readable


@cache
def discover() -> "Mapping[str, type[System]]":
    """Import every system, and return their classes by key."""
    names = sorted(found.name for found in pkgutil.iter_modules(__path__) if found.ispkg)
    modules = {name: importlib.import_module(f"{__name__}.{name}") for name in names}
    return {name: module.SYSTEM for name, module in modules.items() if hasattr(module, "SYSTEM")}


def load(key: str, house_rules: "Readable | None" = None) -> "System":
    """Return a system under these house rules, or under its standard ones."""
    return discover()[key](house_rules or {})


def folder(key: str) -> Path:
    """Return the folder that holds a system's code and data files."""
    return Path(importlib.import_module(f"{__name__}.{key}").__path__[0])
