"""Files between the assistant's machine and the site."""

from email.message import Message
from itertools import count, islice
from pathlib import Path

from documents.reading import limits
from documents.reading.names import is_clutter
from reviews.mcp.site import Site, SiteError
from reviews.services.intake import clean_name, files_under

Files = list[tuple[str, Path]]


class LocalError(Exception):
    """A file or folder on this machine cannot be used. The message says why."""


def files_at(given: str) -> Files:
    """Each is opened once now, so that no review is made of a folder that cannot be sent whole."""
    path = _existing(given)
    found = files_under(path) if path.is_dir() else [(path.name, path)]
    wanted = ((clean_name(name), each) for name, each in found if not is_clutter(name))
    files = list(islice(wanted, limits.MAX_UNZIPPED_FILES + 1))
    if not 0 < len(files) <= limits.MAX_UNZIPPED_FILES:
        raise LocalError(f"{path} must hold from 1 to {limits.MAX_UNZIPPED_FILES:,} files.")
    for name, each in files:
        if not each.is_file():
            raise LocalError(f"{name} is a broken link, a closed folder or a device, not a file.")
        each.open("rb").close()
    return files


def upload(site: Site, address: str, files: Files) -> list[dict[str, str]]:
    arrivals = []
    for name, path in files:
        try:
            with path.open("rb") as content:
                sent = site.post(address, data={"name": name}, files={"file": ("file", content)})
        except (SiteError, OSError) as error:
            raise SiteError(
                f"{name} was not sent to {address}; nothing was run. {error}"
            ) from error
        arrivals += sent["files"]
    return [{key: each[key] for key in ("name", "result", "message")} for each in arrivals]


def download(site: Site, address: str, folder: str) -> Path:
    """Under the name that the site gives, numbered so as to replace no file."""
    into = _existing(folder)
    with site.stream("GET", address) as answer:
        headers = Message()
        headers["Content-Disposition"] = answer.headers["Content-Disposition"]
        first = into / Path(headers.get_filename("report")).name
        names = (first.with_stem(f"{first.stem} ({n})") if n > 1 else first for n in count(1))
        path = next(name for name in names if not name.exists())
        with path.open("xb") as file:
            try:
                file.writelines(answer.iter_bytes())
            except BaseException:
                path.unlink()
                raise
    return path


def _existing(given: str) -> Path:
    path = Path(given).expanduser()
    if not path.is_absolute():
        raise LocalError(f"Give the whole path of {given!r}, from the root or from ~.")
    if not path.exists():
        raise LocalError(f"{path} does not exist.")
    return path
