"""Sizes, type and colours. Text keeps its contrast whichever colours a site chooses."""

import math
from dataclasses import dataclass
from functools import cache, cached_property

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QFont, QFontDatabase

from dialogue.settings import Colours
from kiosk.paths import ASSETS

ARTWORK = ASSETS / "agent"
MIN_CONTRAST = 7.0  # WCAG 2, level AAA

WHITE = QColor("#ffffff")
BLACK = QColor("#000000")
MUTED = QColor("#414c59")
ALARM = QColor("#9c1218")


def luminance(colour: QColor) -> float:
    """Relative luminance as WCAG 2 defines it."""
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in (colour.red() / 255, colour.green() / 255, colour.blue() / 255)
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def contrast(one: QColor, other: QColor) -> float:
    darker, lighter = sorted((luminance(one), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def blend(colour: QColor, towards: QColor, share: float) -> QColor:
    pairs = (colour.red(), towards.red()), (colour.green(), towards.green()), (colour.blue(), towards.blue())
    return QColor(*(round(start + (end - start) * share) for start, end in pairs))


def readable(colour: QColor, against: QColor, towards: QColor) -> QColor:
    """`colour`, moved towards black or white no further than the contrast needs."""
    steps = (blend(colour, towards, step / 50) for step in range(51))
    return next(step for step in steps if contrast(step, against) >= MIN_CONTRAST)


@cache
def _family() -> str:
    loaded = [QFontDatabase.addApplicationFont(str(path)) for path in sorted((ARTWORK / "font").glob("*.ttf"))]
    return QFontDatabase.applicationFontFamilies(loaded[0])[0]


@dataclass(frozen=True)
class Theme:
    """Lengths are written for a screen of 1920 by 1080, either way up, and scaled to the real one."""

    colours: Colours
    scale: float = 1.0
    portrait: bool = False

    @classmethod
    def fitted(cls, colours: Colours, screen: QSize) -> Theme:
        short, long = sorted((screen.width(), screen.height()))
        return cls(colours, math.floor(100 * min(long / 1920, short / 1080)) / 100, screen.height() > screen.width())

    def px(self, length: float) -> int:
        return max(1, round(length * self.scale))

    def font(self, size: float, bold: bool = False) -> QFont:
        font = QFont(_family())
        font.setPixelSize(self.px(size))
        font.setBold(bold)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return font

    @cached_property
    def paper(self) -> QColor:
        return readable(QColor(self.colours.background), MUTED, WHITE)

    @cached_property
    def tint(self) -> QColor:
        return readable(blend(QColor(self.colours.primary), WHITE, 0.87), MUTED, WHITE)

    @cached_property
    def ink(self) -> QColor:
        return self._dark(self.colours.text)

    @cached_property
    def strong(self) -> QColor:
        """For headings on any light surface, and as the surface of white text."""
        return self._dark(self.colours.primary)

    @cached_property
    def line(self) -> QColor:
        return blend(self.strong, WHITE, 0.7)

    @cached_property
    def highlight(self) -> QColor:
        """The accent, as a surface for `ink`."""
        accent = QColor(self.colours.accent)
        if accent.lightnessF() < 0.5:  # mixing a dark colour with white alone would leave it grey
            accent = QColor.fromHslF(accent.hslHueF(), accent.hslSaturationF(), 0.5)
        return readable(accent, self.ink, WHITE)

    def pastel(self, index: int) -> QColor:
        """A surface for `ink`. Neighbours differ, so that a child who cannot read finds the same button again."""
        hue = (max(0.0, QColor(self.colours.primary).hslHueF()) + 0.382 * index) % 1
        return readable(QColor.fromHslF(hue, 0.55, 0.89), self.ink, WHITE)

    def _dark(self, colour: str) -> QColor:
        return readable(QColor(colour), min(self.paper, self.tint, key=luminance), BLACK)
