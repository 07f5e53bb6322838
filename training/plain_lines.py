"""Lines that say a thing in the question's own words.

The written examples avoid the question's words in their right answers, and use them in their
near misses. Trained on those alone, a model learns that shared words mean "no".
"""

import random
import re
from collections.abc import Iterator

from training.blocks import Block

_ENTRIES = ("{Name}: {value}", "{Name} | {value}", "{Name} {value}", "{Name} – {value}")
_SENTENCES = (
    "The {name} is {value}.",
    "The {name} for this project is {value}.",
    "The project's {name} will be {value}, as set out in section 4.",
    "As agreed with the registry, the {name} of the project is {value}.",
    "The project has a {name} of {value}.",
)
_RULES = (
    "The {name} must not exceed {value}.",
    "A {name} of more than {value} would trigger a review.",
    "For comparison, a neighbouring project has a {name} of {value}.",
    "An earlier draft gave the {name} as {value}.",
)
_BLANKS = (
    "• {Name}",
    "{Name}",
    "Details are kept by the {Name}.",
    "The Project Proponent and the Site Manager will report on the {name}.",
    "See Annex B for the {name}.",
)
_PERIODS = (
    *("permanence period", "monitoring period", "crediting period", "baseline period"),
    *("lease term", "warranty period", "comment period", "rotation length", "loan term"),
)
_TELLS_OF_THE_DOCUMENT = re.compile(
    r"\b(?:describ|stat|giv|nam|show|list|identif|explain|cit|set out|specif|provid|defin|report|"
    r"document|justif|record|declar|disclos|address|quantif|estimat|mapp|present|includ|demonstr)"
)
_MARKED = re.compile(r"\[\[(.*?)\]\]")


def plain_value(block: Block, chance: random.Random) -> tuple[str, str]:
    """A heading, or none, and a line that gives the field's value by its name."""
    name, kind, _ = block.field
    value = chance.choice(list(_values(block)) or ["-"])
    if kind == "years" or re.search(r"(?:period|term|years)$", name):
        value = _period(chance) if chance.random() < 0.4 else value
    name = re.sub(r" (?:years|ha|hectares|pct|percent|days|km|cm|m)$", "", name)
    if chance.random() < 0.2:
        return name.title(), f"[[{value}]]."
    in_english = block.language == "en" and name.isascii()
    template = chance.choice(_SENTENCES if in_english and chance.random() < 0.6 else _ENTRIES)
    line = template.format(name=name, Name=name.capitalize(), value=f"[[{value}]]")
    return name.title() if chance.random() < 0.4 else "", line


def plain_rule(block: Block, chance: random.Random) -> Iterator[str]:
    """A line that has the field's name and a figure which is not its value."""
    name, kind, _ = block.field
    if block.language == "en" and kind in ("number", "percentage", "years", "area"):
        for value in list(_values(block))[:1]:
            yield chance.choice(_RULES).format(name=name, value=value)


def plain_blank(block: Block, chance: random.Random) -> tuple[str, str]:
    """A heading and a line that look like a value's place, and hold none of this field."""
    name, kind, description = block.field
    if kind in ("date", "years") and block.language == "en":
        other = chance.choice(
            [each for each in _PERIODS if each[:4] not in f"{name} {description}".lower()]
        )
        template = chance.choice([*_ENTRIES[:2], *_SENTENCES[:2], "{value}."])
        length = (
            _period(chance)
            if kind == "date" or chance.random() < 0.5
            else f"{chance.randint(2, 40)} years"
        )
        return other.title(), template.format(name=other, Name=other.capitalize(), value=length)
    words = chance.choice([name, description or name, block.one("H")])
    blanks = _BLANKS if block.language == "en" else _BLANKS[:2]
    return block.one("H"), chance.choice(blanks).format(name=words, Name=words.title())


def plain_answer(block: Block, part: int) -> Iterator[str]:
    """A part that states a fact shows itself. "The soil is described" shows nothing."""
    statement = block.one(f"P{part}")
    if block.language == "en" and statement.isascii() and " the " in f" {statement.lower()}":
        yield from [] if _TELLS_OF_THE_DOCUMENT.search(statement) else [statement]


def _values(block: Block) -> Iterator[str]:
    return (value for line in block.lines("=") for value in _MARKED.findall(line))


def _period(chance: random.Random) -> str:
    first, length = chance.randint(2005, 2034), chance.choice((5, 7, 10, 15, 20, 30, 40))
    start, end = chance.choice(
        [("01/01/", "31/12/"), ("1 January ", "31 December "), ("01-Jan-", "31-Dec-")]
    )
    return f"{start}{first} {chance.choice(['to', '–'])} {end}{first + length - 1}"
