"""Saves what a front end sends: tracks as CSV, and each stream's sound, features and masks."""

import csv
from collections import defaultdict
from pathlib import Path

import numpy as np
import soundfile

from audition.features.analysis import Analyser
from audition.features.masks import MaskSettings
from audition.features.msls import msls
from audition.talkers import FrontEnd, TalkerBlock
from audition.units import HOP, RATE, Channels

LONGEST_PART = 300 * RATE  # a stream is saved in parts of this length, so that memory stays bounded


class Dump:
    def __init__(self, front_end: FrontEnd, folder: Path, masks: MaskSettings) -> None:
        self._front_end, self._folder, self._masks = front_end, folder, masks
        self._streams: dict[int, list[TalkerBlock]] = defaultdict(list)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "tracks.csv").write_text("talker,start,end,azimuth,sounding\n")

    def push(self, microphones: Channels) -> list[TalkerBlock]:
        return self._keep(self._front_end.push(microphones))

    def hold(self, held: bool) -> list[TalkerBlock]:
        return self._keep(self._front_end.hold(held))

    def finish(self) -> list[TalkerBlock]:
        blocks = self._keep(self._front_end.finish())
        for talker in list(self._streams):
            self._save(talker)
        return blocks

    def _keep(self, blocks: list[TalkerBlock]) -> list[TalkerBlock]:
        for block in blocks:
            stream = self._streams[block.talker]
            stream.append(block)
            if block.last or block.start - stream[0].start >= LONGEST_PART:
                self._save(block.talker)
        return blocks

    def _save(self, talker: int) -> None:
        blocks = [block for block in self._streams.pop(talker) if len(block.signal)]
        if not blocks:
            return
        with (self._folder / "tracks.csv").open("a", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(map(_row, blocks))
        analyser, start = Analyser(), blocks[0].start
        frames = np.concatenate([analyser.push(block.signal, block.reliability) for block in blocks])
        features, masks = msls(frames, self._masks)
        name = f"talker-{talker}-at-{start * 1000 // RATE}ms"
        times = (start + HOP * np.arange(len(frames))) / RATE
        np.savez(
            self._folder / f"{name}.npz", times=times, features=features, masks=masks, reliability=frames["reliability"]
        )
        soundfile.write(self._folder / f"{name}.wav", np.concatenate([block.signal for block in blocks]), RATE, "FLOAT")


def _row(block: TalkerBlock) -> list[object]:
    azimuth = "" if block.azimuth is None else round(block.azimuth, 1)
    sounding = "" if block.sounding is None else round(float(block.sounding.mean()), 2)
    return [block.talker, block.start / RATE, (block.start + len(block.signal)) / RATE, azimuth, sounding]
