"""The address of the tiles that an admin may put behind the map."""

import re

from django.core.exceptions import ValidationError

# The host is held to plain characters, since it goes into the page's content security policy.
_ADDRESS = re.compile(r"(https?://)(\{s\}\.)?([a-z0-9.-]+(?::[0-9]{1,5})?)/\S+", re.I | re.ASCII)
_PLACEHOLDERS = {"{s}", "{x}", "{y}", "{-y}", "{z}", "{r}"}


def validate_tile_address(address: str) -> None:
    used = set(re.findall(r"\{[^}]*\}", address))
    if not (_ADDRESS.fullmatch(address) and {"{x}", "{z}"} <= used and used & {"{y}", "{-y}"}):
        raise ValidationError(
            "Give an address that begins with https:// and holds {z}, {x} and {y}."
        )
    if unknown := used - _PLACEHOLDERS:
        raise ValidationError(f"Put its value in place of {' and '.join(sorted(unknown))}.")


def origin_of(address: str) -> str:
    """As a content security policy names it. Empty if there is none."""
    found = _ADDRESS.fullmatch(address)
    return f"{found[1]}{'*.' if found[2] else ''}{found[3]}" if found else ""
