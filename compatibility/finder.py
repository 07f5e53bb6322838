"""The import hook behind the table of moved names. Nothing is imported until it is asked for."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any


class MovedNameFinder(MetaPathFinder):
    def __init__(self, modules: dict[str, str], names: dict[str, str]) -> None:
        self._modules = modules
        self._names: dict[str, dict[str, str]] = {}  # By old module, then by old name.
        for old, new in names.items():
            module, _, name = old.rpartition(".")
            self._names.setdefault(module, {})[name] = new
        self._packages = {parent for old in (*modules, *self._names) for parent in _parents(old)}

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        names, successor = self._names.get(fullname, {}), self._successor(fullname)
        if path is None or not (names or successor or fullname in self._packages):
            return None
        spec = PathFinder.find_spec(fullname, path)
        if spec and spec.origin:  # A folder that holds only stale bytecode has no origin.
            if not names:
                return None
            spec.loader = _ExistingModuleLoader(fullname, spec.origin, names)
            return spec
        successor_spec = find_spec(successor) if successor else None
        if not (successor_spec or names or fullname in self._packages):
            return None
        is_package = fullname in self._packages or bool(
            successor_spec and successor_spec.submodule_search_locations
        )
        loader = _FormerModuleLoader(successor if successor_spec else "", names)
        return ModuleSpec(fullname, loader, is_package=is_package)

    def _successor(self, module: str) -> str:
        for old in (module, *_parents(module)):
            if old in self._modules:
                return self._modules[old] + module.removeprefix(old)
        return ""


class _ExistingModuleLoader(SourceFileLoader):
    """Loads a module that still exists, and lets it answer for the names that have left it."""

    def __init__(self, fullname: str, path: str, names: dict[str, str]) -> None:
        super().__init__(fullname, path)
        self._names = names

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _forward(module, self._names, successor="")


class _FormerModuleLoader(Loader):
    def __init__(self, successor: str, names: dict[str, str]) -> None:
        self._successor, self._names = successor, names

    def exec_module(self, module: ModuleType) -> None:
        if self._successor and not self._names and not hasattr(module, "__path__"):
            # The very same module, so that whoever patches one patches both.
            sys.modules[module.__name__] = import_module(self._successor)
        else:
            _forward(module, self._names, self._successor)


def _forward(module: ModuleType, names: dict[str, str], successor: str) -> None:
    def find(name: str) -> Any:
        if name in names:
            return resolve_name(names[name])
        if successor and not name.startswith("__"):
            return getattr(import_module(successor), name)
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    vars(module)["__getattr__"] = find


def _parents(module: str) -> list[str]:
    """The nearest first."""
    parts = module.split(".")
    return [".".join(parts[:length]) for length in range(len(parts) - 1, 0, -1)]
