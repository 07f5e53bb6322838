"""Old Office files, which LibreOffice turns into their newer format where it is installed."""

import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from documents.reading import formats
from documents.reading.detect import Format
from documents.reading.formats import embedded
from documents.reading.formats.source import Source
from documents.reading.model import Reading, UnreadableFile

_NEWER = {Format.DOC: Format.DOCX, Format.PPT: Format.PPTX, Format.XLSB: Format.XLSX}
_PROGRAMS = ("soffice", "libreoffice", "/Applications/LibreOffice.app/Contents/MacOS/soffice")
# The file's macros are not run, and what it links to is not fetched.
_SETTINGS = """<?xml version="1.0"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="DisableActiveContent"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item></oor:items>"""


def program() -> str | None:
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


def read(source: Source) -> Reading:
    newer = _NEWER[source.format]
    with tempfile.TemporaryDirectory(prefix="assay-") as folder:
        path = _convert(source, newer, Path(folder))
        reading = formats.read(replace(source, path=path, format=newer))
        # Intake cannot unpack these, so they count as not read.
        reading.attachments = [each.name for each in embedded.attached(path)]
    reading.format = source.format.value
    return reading


def _convert(source: Source, newer: Format, folder: Path) -> Path:
    way_out = f"Ask for it as .{newer} or PDF."
    if not (office := program()):
        raise UnreadableFile(
            f"This old Office file (.{source.format}) is read only where LibreOffice is installed. "
            + way_out
        )
    profile, copy = folder / "profile", folder / f"file.{source.format}"
    (profile / "user").mkdir(parents=True)
    (profile / "user" / "registrymodifications.xcu").write_text(_SETTINGS)
    shutil.copyfile(source.path, copy)
    command = [office, f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore"]
    command += ["--convert-to", newer.value, "--outdir", str(folder), str(copy)]
    # With no time limit of its own: the reader's ends LibreOffice together with this process.
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
    result = copy.with_suffix(f".{newer}")
    if not result.exists():
        raise UnreadableFile(
            f"LibreOffice could not open the file. It may be damaged or have a password. {way_out}"
        )
    return result
