"""What the names of files in a folder or zip say: clutter, and the parts of a shapefile."""

from collections.abc import Iterable
from pathlib import PurePosixPath

_CLUTTER_FOLDERS = {"__macosx", ".git", ".svn", ".trashes", ".spotlight-v100", "$recycle.bin"}
_CLUTTER_FILES = {".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", ".localized"}
_CLUTTER_PREFIXES = ("._", "~$", ".~lock.")  # Apple's resource forks; Office's and Libre's locks.
_SHAPEFILE_PARTS = (
    *(".shx", ".dbf", ".prj", ".cpg", ".qpj", ".qmd", ".qix", ".qml", ".sbn", ".sbx"),
    *(".shp.xml", ".fbn", ".fbx", ".ain", ".aih", ".atx", ".ixs", ".mxs", ".idx", ".cst"),
)


def is_clutter(name: str) -> bool:
    """True for what an operating system or editor leaves in a folder, and nobody meant to send."""
    *folders, last = name.replace("\\", "/").lower().split("/")
    return (
        last in _CLUTTER_FILES
        or last.startswith(_CLUTTER_PREFIXES)
        or last.endswith(".sr.lock")
        or not _CLUTTER_FOLDERS.isdisjoint([*folders, last])
    )


def companions_of(name: str, names: Iterable[str]) -> dict[str, str]:
    """For "a/b.shp", its other parts by lower-case suffix: {".dbf": "a/B.DBF", ...}."""
    if not name.lower().endswith(".shp"):
        return {}
    stem = name[: -len(".shp")]
    wanted = {stem.lower() + suffix: suffix for suffix in _SHAPEFILE_PARTS}
    parts = [other for other in names if other.lower() in wanted]
    # Where two shapefiles differ only in letter case, each keeps its own parts.
    parts.sort(key=lambda other: other.startswith(stem))
    return {wanted[other.lower()]: other for other in parts}


def is_one_shapefile(names: Iterable[str]) -> bool:
    """True if these are the parts of a single shapefile and nothing else. Some may be missing."""
    lowered = {name.lower() for name in names}
    for name in lowered:
        if name.endswith((".shp", ".shx", ".prj")):
            main = name.removesuffix(PurePosixPath(name).suffix) + ".shp"
            return lowered <= {main, *companions_of(main, lowered).values()}
    return False
