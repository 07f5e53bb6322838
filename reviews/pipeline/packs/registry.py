"""Each pack, by the name under which a checklist selects it."""

from collections.abc import Iterable

from checklists.spec.checklist import Pack
from reviews.pipeline.packs.carbon import fields as carbon
from reviews.pipeline.packs.land_registry_uk import fields as land_registry_uk
from reviews.pipeline.values.reader import Hook

_HOOKS: dict[Pack, Hook] = {Pack.LAND_REGISTRY_UK: land_registry_uk.read, Pack.CARBON: carbon.read}


def hooks_of(packs: Iterable[Pack]) -> list[Hook]:
    return [hook for pack, hook in _HOOKS.items() if pack in packs]
