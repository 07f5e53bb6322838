"""Installs Assay into .venv beside this file, then starts it or tests it. Needs only Python.

python3 run.py start [options of `assay serve`]
python3 run.py test  [options of pytest]
"""

import hashlib
import os
import platform
import subprocess
import sys
import venv
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# By file, so that the servers which a file's tests share are started once. `-n 0` undoes it.
SIDE_BY_SIDE = ["--numprocesses=logical", "--maxprocesses=4", "--dist=loadfile"]
# What each command installs, and the module that it runs.
COMMANDS = {"start": (".", ["config", "serve"]), "test": (".[dev]", ["pytest", *SIDE_BY_SIDE])}


class Platform(NamedTuple):
    """Where every pin has a wheel. `.ci/check-platforms` resolves each; the README lists them."""

    system: str
    processor: str
    oldest_macos: int
    newest_python: int  # Its minor version.


OLDEST_PYTHON = 11
PLATFORMS = [
    Platform("Linux", "x86_64", 0, 14),
    Platform("Linux", "aarch64", 0, 14),
    Platform("Darwin", "arm64", 14, 14),
    Platform("Darwin", "arm64", 13, 12),
    Platform("Darwin", "x86_64", 13, 13),
]


def refusal(system: str, processor: str, macos: str, python: int) -> str:
    """Why Assay cannot be installed here, if it is known. On other systems, pip finds out."""
    known = [each for each in PLATFORMS if (each.system, each.processor) == (system, processor)]
    release = int(macos.partition(".")[0] or 0)
    fitting = [each for each in known if each.oldest_macos <= release]
    if known and not fitting:
        return f"Assay needs macOS {min(each.oldest_macos for each in known)} or newer."
    newest = max(each.newest_python for each in fitting or PLATFORMS)
    if not OLDEST_PYTHON <= python <= newest:
        return (
            f"On this machine Assay needs Python 3.{OLDEST_PYTHON} to 3.{newest}, and this is "
            f"3.{python}. Install one, and start with it: python3.{newest} run.py start"
        )
    return ""


def main() -> None:
    here = platform.system(), platform.machine(), platform.mac_ver()[0], sys.version_info.minor
    if reason := refusal(*here):
        sys.exit(reason)
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        sys.exit(__doc__)
    package, module = COMMANDS[sys.argv[1]]
    os.chdir(ROOT)
    try:
        install(package)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The installation failed: {error}\nREADME.md lists the supported platforms.")
    command = [str(PYTHON), "-m", *module, *sys.argv[2:]]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)  # So that Ctrl-C and other signals reach it directly.


def install(package: str) -> None:
    """Does nothing where the same dependencies are installed already."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"installed-{hashlib.sha256(wanted + package.encode()).hexdigest()[:16]}"
    if stamp.exists():
        return
    print("Installing into .venv. The first time takes a few minutes.", flush=True)
    if not PYTHON.exists():
        venv.create(VENV, with_pip=False, symlinks=os.name != "nt")
    if subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
        subprocess.run([PYTHON, "-m", "ensurepip"], check=True, stdout=subprocess.DEVNULL)
    options = ["--quiet", "--disable-pip-version-check", "--constraint", "constraints.txt"]
    options += ["--only-binary", ":all:"]  # A build from source would fail slowly and obscurely.
    subprocess.run([PYTHON, "-m", "pip", "install", *options, "--editable", package], check=True)
    stamp.touch()


if __name__ == "__main__":
    main()
