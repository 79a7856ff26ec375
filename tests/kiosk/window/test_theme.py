import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor

from dialogue.settings import Colours
from kiosk.window.text import SMALLEST, fit
from kiosk.window.theme import BLACK, MUTED, WHITE, Theme, contrast

colour = st.integers(0, 0xFFFFFF).map("#{:06x}".format) | st.sampled_from(["#ffffff", "#000000", "#ffff00"])


def test_contrast_agrees_with_published_values():
    assert contrast(BLACK, WHITE) == pytest.approx(21)
    assert contrast(WHITE, QColor("#767676")) == pytest.approx(4.54, abs=0.01)


@given(st.builds(Colours, primary=colour, accent=colour, background=colour, text=colour))
def test_text_is_readable_whatever_colours_the_site_chooses(colours):
    theme = Theme(colours)
    pairs = [(ink, surface) for ink in (theme.ink, theme.strong, MUTED) for surface in (WHITE, theme.paper, theme.tint)]
    pairs += [(theme.ink, surface) for surface in (theme.highlight, *map(theme.pastel, range(12)))]
    assert min(contrast(*pair) for pair in pairs) >= 7


def test_readable_colours_are_kept_as_chosen():
    theme = Theme(Colours(primary="#3b1d6e", accent="#ffd84d", background="#fffaf0", text="#111111"))
    shown = [part.name() for part in (theme.strong, theme.highlight, theme.paper, theme.ink)]
    assert shown == ["#3b1d6e", "#ffd84d", "#fffaf0", "#111111"]


def test_the_scale_follows_the_screen_either_way_up():
    assert Theme.fitted(Colours(), QSize(3840, 2160)) == Theme(Colours(), 2.0, portrait=False)
    assert Theme.fitted(Colours(), QSize(540, 1200)) == Theme(Colours(), 0.5, portrait=True)


@given(text=st.text("abcW <>&\n-駅😀", max_size=400), width=st.integers(80, 900), height=st.integers(40, 400))
def test_text_never_leaves_its_box(qapp, text, width, height):
    block = fit(Theme(Colours()), text, QRectF(0, 0, width, height), 46)
    assert block.width <= width + 1
    assert block.height <= height
    assert block.font.pixelSize() >= SMALLEST
    if block.whole:
        assert "".join(block.lines).replace(" ", "") == "".join(text.split())
