"""Keeps the import paths of earlier releases working. Every other package imports this first."""

import sys

from compatibility import moved
from compatibility.finder import MovedNameFinder

sys.meta_path.insert(0, MovedNameFinder(moved.MODULES, moved.NAMES))
