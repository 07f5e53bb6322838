import runpy

import pytest

from tests.installations import ROOT


@pytest.mark.parametrize(
    ("machine", "refusal"),
    [
        (("Linux", "x86_64", "", 11), ""),
        (("Darwin", "arm64", "26.1", 14), ""),
        (("Darwin", "x86_64", "13.7.1", 13), ""),
        (("FreeBSD", "amd64", "", 12), ""),
        (("Linux", "x86_64", "", 10), "Python 3.11 to 3.14"),
        (("Linux", "aarch64", "", 15), "Python 3.11 to 3.14"),
        (("Darwin", "arm64", "13.6", 13), "Python 3.11 to 3.12"),
        (("Darwin", "x86_64", "15.0", 14), "Python 3.11 to 3.13"),
        (("Darwin", "x86_64", "12.7", 11), "macOS 13 or newer"),
    ],
)
def test_the_installer_refuses_a_python_or_a_mac_that_has_no_wheels(machine, refusal):
    said = runpy.run_path(ROOT / "run.py")["refusal"](*machine)
    assert refusal in said and bool(said) == bool(refusal)
