"""Gathers a front end's blocks into spells: one talker's sound from the start of a stream to its end."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from audition.talkers import FrontEnd, TalkerBlock
from audition.units import HOP, RATE, Channels, Degrees, Samples, Signal

LONGEST: Samples = 15 * RATE  # a longer stream comes in parts, while the front end can still refine them


@dataclass(frozen=True)
class Spell:
    talker: int
    start: Samples
    signal: Signal
    heard: list[tuple[Samples, Degrees | None]]  # each hop in which the talker sounded


def spells(front_end: FrontEnd, recording: Iterable[Channels]) -> Iterator[Spell]:
    """Separated as well as the front end can, in the order in which they end. Silent streams are left out."""
    streams: dict[int, list[TalkerBlock]] = {}
    for block in talker_blocks(front_end, recording):
        stream = streams.setdefault(block.talker, [])
        stream.append(block)
        if block.last or block.start - stream[0].start >= LONGEST:
            yield from _joined(streams.pop(block.talker))
    for stream in streams.values():
        yield from _joined(stream)


def talker_blocks(front_end: FrontEnd, recording: Iterable[Channels]) -> Iterator[TalkerBlock]:
    rest = None
    for block in recording:
        samples = block if rest is None else np.concatenate([rest, block])
        whole, rest = np.split(samples, [len(samples) // HOP * HOP])
        yield from front_end.push(whole)
    yield from front_end.finish()


def _joined(blocks: list[TalkerBlock]) -> Iterator[Spell]:
    heard = [
        (block.start + hop * HOP, block.azimuth)
        for block in blocks
        for hop in range(len(block.signal) // HOP)
        if block.sounding is None or block.sounding[hop]
    ]
    if heard:
        start, last, signal = blocks[0].start, blocks[-1], np.concatenate([block.signal for block in blocks])
        yield Spell(last.talker, start, last.refine(start, start + len(signal)) if last.refine else signal, heard)
