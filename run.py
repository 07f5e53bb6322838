"""Installs Assay into .venv beside this file, then starts it or tests it. Needs only Python 3.11.

python3 run.py start [options of `assay serve`]
python3 run.py test  [options of pytest]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# What each command installs, and the module that it runs.
COMMANDS = {"start": (".", ["config", "serve"]), "test": (".[dev]", ["pytest"])}


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Assay needs Python 3.11 or newer.")
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        sys.exit(__doc__)
    package, module = COMMANDS[sys.argv[1]]
    os.chdir(ROOT)
    try:
        install(package)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The installation failed: {error}")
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
    subprocess.run([PYTHON, "-m", "pip", "install", *options, "--editable", package], check=True)
    stamp.touch()


if __name__ == "__main__":
    main()
