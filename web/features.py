"""An app lists its features, and each feature's `hooks`, `views` and `api` are loaded from that list."""

import importlib
import importlib.util
import pkgutil
from collections.abc import Iterator
from types import ModuleType

from django.apps import AppConfig, apps
from django.urls import URLPattern, URLResolver


class FeaturesConfig(AppConfig):
    """An app made of features."""

    default = False
    # Dotted paths, each before those that may import it.
    features: tuple[str, ...] = ()

    def import_models(self) -> None:
        super().import_models()
        modules_of(f"{self.name}.models")

    def ready(self) -> None:
        # Importing a feature's hooks is what registers them.
        self.modules("hooks")

    def modules(self, job: str) -> list[ModuleType]:
        """Import the modules that do one job, such as "views", for each feature that has it."""
        return [module for feature in self.features for module in modules_of(f"{feature}.{job}")]


def modules_of(path: str) -> list[ModuleType]:
    """Import a module, or else each module of a package in name order. A path that does not exist has none."""
    spec = importlib.util.find_spec(path)
    if spec is None:
        return []
    if spec.submodule_search_locations is None:
        return [importlib.import_module(path)]
    found = pkgutil.iter_modules(spec.submodule_search_locations)
    return [importlib.import_module(f"{path}.{module.name}") for module in found]


def routes(job: str) -> Iterator[URLPattern | URLResolver]:
    """Yield the `urlpatterns` of every feature's "views", or of its "api"."""
    for app in apps.get_app_configs():
        if isinstance(app, FeaturesConfig):
            for module in app.modules(job):
                yield from getattr(module, "urlpatterns", ())
