"""Words by which land is passing out of its declared owner's hands, whatever its title says."""

import re
from collections.abc import Iterator, Sequence

from reviews.pipeline.extraction.passages import Passage
from reviews.pipeline.extraction.statements import Statement
from reviews.pipeline.parsing.patterns import any_case

_LAND = r"(?:land|farm|property|holding|estate|freehold|fields|project area)"
_FOR_SALE = (
    r"(?:is|are|has been|have been) (?:\w+ly |now |since )?(?:put )?(?:being sold|on the market|"
    r"(?:up |offered |listed )?for sale|under offer|(?:due |about )?to be sold|sold(?! to us))"
)
_SALE = any_case(
    rf"(?:^|\b(?:the|this|our) ){_LAND}(?:,? (?:which|but|but it))? {_FOR_SALE}|"
    rf"\b(?:is|are) (?:now |currently )?selling the {_LAND}(?! ?['’])|"
    rf"\bsale of the {_LAND} (?:is|has been) (?:under ?way|agreed|pending|in progress)"
)
_ITS_SALE = any_case(rf"(?:^(?:it|they)|\b(?:and|but|though)(?: it)?) {_FOR_SALE}")
_DIED = r"(?:(?:has |sadly |recently )*(?:died|passed away)|(?:is |now )*deceased)\b"
_DIED_AFTER_NAME = any_case(rf"[ ,(]+(?:who )?{_DIED}")
_OWNER_DIED = any_case(
    rf"(?:^(?:he|she)|\bthe (?:land ?)?(?:owner|proprietor)) {_DIED}|"
    r"\bprobate (?:is |has )(?:still )?(?:awaited|pending|not|yet|being)|\bawaiting probate"
)
_SUPPOSED = any_case(r"\b(?:if|when|where|should|unless|event|case|no|none|not|credits?)\b")


def handovers(passages: Sequence[Passage], owners: Sequence[Statement]) -> Iterator[Passage]:
    """Sentences that say that the land is being sold, or that a declared owner has died."""
    sections = {owner.passage.section for owner in owners if owner.primary}
    naming = {owner.passage for owner in owners}
    names = {str(owner.mention.value) for owner in owners}
    previous = None
    for passage in passages:
        text, is_near = passage.text, passage in naming or previous in naming
        previous = passage
        if not is_near and passage.section not in sections:
            continue
        found = [_SALE.search(text)]
        found += [_ITS_SALE.search(text), _OWNER_DIED.search(text)] if is_near else []
        found += [
            _DIED_AFTER_NAME.match(text, name.end())
            for each in names
            for name in re.finditer(re.escape(each), text)
        ]
        if any(match and not _SUPPOSED.search(text, 0, match.start()) for match in found):
            yield passage
