"""Features are found rather than listed, so that adding one means adding files."""

import importlib
import importlib.util
import pkgutil
from types import ModuleType

from django.apps import AppConfig


def modules_of(package: str) -> list[ModuleType]:
    """Import a package's modules, in name order. A package that does not exist has none."""
    spec = importlib.util.find_spec(package)
    folders = spec.submodule_search_locations if spec else None
    return [importlib.import_module(f"{package}.{found.name}") for found in pkgutil.iter_modules(folders or [])]


class DiscoveringConfig(AppConfig):
    """Loads every module of the app's `models` package, and then of its `hooks`, which register with lower apps."""

    default = False

    def import_models(self) -> None:
        super().import_models()
        modules_of(f"{self.name}.models")

    def ready(self) -> None:
        modules_of(f"{self.name}.hooks")
