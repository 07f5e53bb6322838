"""Secrets that are shown once and stored only as a hash."""

import hashlib
import secrets


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest_of(secret: str) -> str:
    # A quick hash is enough: nobody can guess 256 random bits.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
