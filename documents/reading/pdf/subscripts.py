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
    """Each moves up into its line. It stays a word, as a search of the file finds it."""
    short = [at for at, each in enumerate(words) if len(each.word.text) <= LONGEST]
    figures = [at for at in short if words[at].word.text.isdecimal() and not words[at].turn]
    if not figures:
        return words
    x0, _, x1, foot = (np.array([each.word.box for each in words]) * _scale(frame)).T
    size = np.array([max(each.word.size, 0.1) for each in words])
    hosts: dict[int, int] = {}
    for at in figures:
        drop = (foot[at] - foot) / size
        beside = (size[at] < SMALLER * size) & (drop > LOWERED[0]) & (drop < LOWERED[1])
        for host in np.flatnonzero(beside & (np.abs(x0[at] - x1) < TOUCHING * size)).tolist()[:1]:
            if words[host].word.text[-1].isalpha():
                hosts.setdefault(host, at)
    moved, placed = set(hosts.values()), []
    for at, each in enumerate(words):
        if at not in moved:
            placed += [each, _in_line(words[hosts[at]], each)] if at in hosts else [each]
    return placed


def _scale(frame: Frame) -> tuple[float, ...]:
    return (frame.width, frame.height) * 2


def _in_line(figure: Placed, host: Placed) -> Placed:
    own, line = figure.word.box, host.word.box
    box = Box(own.x0, line.y0, own.x1, line.y1)
    return figure._replace(word=figure.word._replace(box=box, size=host.word.size))
