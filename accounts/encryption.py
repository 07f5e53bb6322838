"""Secrets that must be read back, and so are stored encrypted with the installation's key."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.utils.crypto import salted_hmac

from accounts.errors import UnreadableSecret


def encrypt(text: str) -> str:
    return _cipher(settings.SECRET_KEY).encrypt(text.encode()).decode()


def decrypt(token: str, *, key: str = "") -> str:
    """`key` is an earlier secret key, where the secret was stored under one."""
    try:
        return _cipher(key or settings.SECRET_KEY).decrypt(token).decode()
    except InvalidToken as error:
        raise UnreadableSecret(
            "This secret was stored under another secret key. An operator can mend that with "
            "`assay rekey`, or an admin can replace the secret."
        ) from error


def _cipher(key: str) -> Fernet:
    derived = salted_hmac("assay.encryption", "", secret=key, algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(derived))
