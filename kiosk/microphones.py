"""The microphones that the command line and the site's `[array]` table describe."""

from dataclasses import dataclass

from audition.array.layout import ArrayLayout, find_layout
from audition.array.settings import ArraySettings, read_settings
from audition.units import Channels, Signal
from dialogue.site import Site
from kiosk.paths import ASSETS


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


def resolve(array: str | None, site: Site, pipeline: str | None = None) -> Microphones:
    """The command line goes before the site, whose `name` may be a preset or a file in its folder."""
    table = dict(site.settings.array) | ({"pipeline": pipeline} if pipeline else {})
    name = str(table.pop("name", ""))
    array = array or (str(site.folder / name) if (site.folder / name).is_file() else name)
    layout = find_layout(array, ASSETS / "arrays") if array else None
    return Microphones(layout, read_settings(table, f"{site.folder / 'site.toml'} [array]"))
