import subprocess
import sys
from importlib import import_module
from pkgutil import resolve_name

import pytest

from compatibility import moved
from compatibility.finder import MovedNameFinder
from tests.installations import ROOT


@pytest.mark.parametrize(("old", "new"), moved.MODULES.items())
def test_a_moved_module_offers_what_its_successor_does(old, new):
    assert not ROOT.joinpath(*old.split(".")).with_suffix(".py").exists()
    before, now = import_module(old), import_module(new)
    for name, thing in vars(now).items():
        if not name.startswith("_") and f"{old}.{name}" not in moved.NAMES:
            assert getattr(before, name) is thing or isinstance(thing, type(sys))


@pytest.mark.parametrize(("old", "new"), moved.NAMES.items())
def test_a_moved_name_is_found_at_its_old_place(old, new):
    module, _, name = old.rpartition(".")
    assert getattr(import_module(module), name) == resolve_name(new)


def test_any_package_brings_the_hook_and_none_brings_django():
    for package in ("accounts", "audit", "checklists", "config", "documents", "reviews"):
        code = f"import sys, {package}; print(sys.meta_path[0], 'django' in sys.modules)"
        said = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
        assert "MovedNameFinder" in said and said.endswith("False\n")


def test_every_kind_of_move(tmp_path, monkeypatch):
    for name, source in {
        "__init__.py": "",
        "kept.py": "STAYED = 1",
        "new/__init__.py": "TOP = 2",
        "new/inner.py": "LEFT, RENAMED = 3, 4",
        "gone/__pycache__/stale.pyc": "",
    }.items():
        (tmp_path / "shop" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "shop" / name).write_text(source)
    modules = {"shop.old": "shop.new", "shop.gone.deep.a": "shop.new.inner", "shop.b": "shop.kept"}
    names = {
        "shop.kept.LEFT": "shop.new.inner:LEFT",
        "shop.b.FORMER": "shop.new.inner:RENAMED",
        "shop.gone.split.PART": "shop.kept:STAYED",
    }
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "meta_path", [MovedNameFinder(modules, names), *sys.meta_path])

    from shop.b import FORMER, STAYED
    from shop.gone.deep import a
    from shop.gone.split import PART
    from shop.kept import LEFT
    from shop.new import inner
    from shop.old import TOP

    assert (STAYED, TOP, LEFT, FORMER, PART) == (1, 2, 3, 4, 1)
    assert a is inner is import_module("shop.old.inner")
    assert inner.__spec__.name == "shop.new.inner"
    with pytest.raises(ModuleNotFoundError):
        import_module("shop.old.never")
    with pytest.raises(ImportError):
        from shop.kept import NEVER  # noqa: F401
