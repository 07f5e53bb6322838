"""Lowered figures that a file draws apart from their word, as browsers print CO₂e."""

import numpy as np

from documents.reading.model import Box
from documents.reading.pdf.frame import Frame
from documents.reading.pdf.words import Placed

LONGEST = 2  # Figures.
# In sizes of the word's type.
SMALLER = 0.85
TOUCHING = 0.08
LOWERED = (0.05, 0.6)  # From the word's foot to the figure's.


def with_subscripts(words: list[Placed], frame: Frame) -> list[Placed]:
    """Each is joined to the letters that it touches, in their place."""
    short = [at for at, each in enumerate(words) if len(each.word.text) <= LONGEST]
    figures = [at for at in short if words[at].word.text.isdecimal() and not words[at].turn]
    if not figures:
        return words
    x0, _, x1, foot = (np.array([each.word.box for each in words]) * _scale(frame)).T
    size = np.array([max(each.word.size, 0.1) for each in words])
    joined: list[Placed | None] = list(words)
    for at in figures:
        drop = (foot[at] - foot) / size
        beside = (size[at] < SMALLER * size) & (drop > LOWERED[0]) & (drop < LOWERED[1])
        for host in np.flatnonzero(beside & (np.abs(x0[at] - x1) < TOUCHING * size)).tolist()[:1]:
            if words[host].word.text[-1].isalpha() and joined[host] is words[host]:
                rest = np.flatnonzero(beside & (np.abs(x0 - x1[at]) < TOUCHING * size)).tolist()
                others = [at, *(each for each in rest[:1] if joined[each] is words[each])]
                joined[host] = _as_one([words[each] for each in (host, *others)])
                for each in others:
                    joined[each] = None
    return [each for each in joined if each]


def _scale(frame: Frame) -> tuple[float, ...]:
    return (frame.width, frame.height) * 2


def _as_one(pieces: list[Placed]) -> Placed:
    text, box = "".join(p.word.text for p in pieces), Box.around(p.word.box for p in pieces)
    rows = np.concatenate([piece.rows for piece in pieces])
    return pieces[0]._replace(word=pieces[0].word._replace(text=text, box=box), rows=rows)
