import hashlib

from reviews.models import MemoEntry


class StoredMemo:
    """The engines' memo, in the database so that every worker shares it."""

    def get(self, key: str) -> bytes | None:
        value = MemoEntry.objects.filter(key=_short(key)).values_list("value", flat=True).first()
        return None if value is None else bytes(value)

    def put(self, key: str, value: bytes) -> None:
        MemoEntry.objects.bulk_create(
            [MemoEntry(key=_short(key), value=value)],
            update_conflicts=True,
            update_fields=["value"],
            unique_fields=["key"],
        )


def _short(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
