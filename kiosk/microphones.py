"""The microphones that the command line and the site's `[array]` table describe."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from audition.array.front_end import build_front_end
from audition.array.layout import ArrayLayout, find_layout
from audition.array.settings import ArraySettings, read_settings
from audition.features.masks import MaskSettings
from audition.recordings import open_recording
from audition.talkers import FrontEnd
from audition.units import Channels, Signal
from dialogue.site import Site
from kiosk.output import warn
from kiosk.paths import ASSETS
from logs_db.records import Origin


@dataclass(frozen=True)
class Microphones:
    layout: ArrayLayout | None  # None is one microphone
    settings: ArraySettings

    @property
    def channel_count(self) -> int:
        return self.layout.channel_count if self.layout else 1

    def split(self, block: Channels, source: str) -> tuple[Channels, Signal | None]:
        """The microphones of a captured block, and its playback channel if it has one."""
        return self.layout.split(block, source) if self.layout else (block.mean(axis=1, keepdims=True), None)

    def check_recording(self, file: str) -> None:
        with open_recording(Path(file)) as recording:
            if self.layout:
                self.layout.check_channels(recording.channels, file)

    def stream(
        self, origin: Origin, file: str | None, data: Path, report: Callable[[str | None], None] | None = None
    ) -> Stream:
        """`report` is told of microphones that die, and gets None when all work again."""
        report = report or (lambda problem: warn(f"{file}: {problem}") if problem else None)
        name = file and os.fsencode(file).decode(errors="replace")  # the log holds only valid text
        return Stream(origin, name, self, build_front_end(self.layout, self.settings, data, report))


@dataclass(frozen=True)
class Stream:
    """One recording, or one run."""

    origin: Origin
    file: str | None
    microphones: Microphones
    front_end: FrontEnd

    def dumped_to(self, folder: Path, masks: MaskSettings) -> Stream:
        from audition.array.dump import Dump

        return replace(self, front_end=Dump(self.front_end, folder, masks))


def resolve(array: str | None, site: Site, pipeline: str | None = None) -> Microphones:
    """The command line goes before the site, whose `name` may be a preset or a file in its folder."""
    table = dict(site.settings.array) | ({"pipeline": pipeline} if pipeline else {})
    name = str(table.pop("name", ""))
    array = array or (str(site.folder / name) if (site.folder / name).is_file() else name)
    layout = find_layout(array, ASSETS / "arrays") if array else None
    return Microphones(layout, read_settings(table, f"{site.folder / 'site.toml'} [array]"))
