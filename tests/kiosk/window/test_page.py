import pytest
import segno
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QColor, QImage, QTextDocument
from PySide6.QtTest import QTest

from benchmarks.finger import buttons, press, settle
from dialogue.settings import Colours
from kiosk.window.page import Page, QrCode, as_markdown, to_html
from kiosk.window.theme import Theme

MAGENTA = "#ff00ff"


def paint(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    picture = QImage(3000, 2000, QImage.Format.Format_RGB32)
    picture.fill(QColor(MAGENTA))
    assert picture.save(str(path))


def magenta_in(page):
    image = page.grab().toImage()
    grid = ((x, y) for x in range(0, image.width(), 10) for y in range(0, image.height(), 10))
    return [(x, y) for x, y in grid if image.pixelColor(x, y).name() == MAGENTA]


@pytest.fixture
def show(qtbot, tmp_path):
    (tmp_path / "site").mkdir()

    def shown(markdown, link=None):
        page = Page(Theme(Colours()), markdown, link, tmp_path / "site")
        qtbot.addWidget(page)
        page.resize(1200, 700)
        page.show()
        settle()
        return page

    return shown


@pytest.mark.parametrize("written", ["maps/ground%20é.png", "<maps/ground é.png>", r"<maps\ground é.png>"])
def test_a_large_map_is_seen_whole(show, tmp_path, written):
    paint(tmp_path / "site/maps/ground é.png")
    page = show(f"# Ground floor\n\n![Map]({written})")
    across, down = zip(*magenta_in(page), strict=True)
    assert (max(across) - min(across)) / (max(down) - min(down)) == pytest.approx(1.5, abs=0.06)
    assert max(across) - min(across) > 600


@pytest.mark.parametrize(
    "markdown",
    [
        "![A map](../private.png)",
        "![A map]({outside})",
        "![A map](linked.png)",
        "![A map](a%00b)",
        "![A map](gone.png)",
    ],
)
def test_pictures_come_only_from_the_site_folder(show, tmp_path, markdown):
    paint(tmp_path / "private.png")
    (tmp_path / "site/linked.png").symlink_to(tmp_path / "private.png")
    page = show(markdown.format(outside=tmp_path / "private.png"))
    assert not magenta_in(page)
    assert page.document.toPlainText() == "A map"


def test_html_stays_text_and_links_are_only_words(show, tmp_path):
    paint(tmp_path / "site/map.png")
    tag = f'<img src="{tmp_path}/site/map.png">'
    page = show(f"{tag}\n\nSee [our site](https://example.org).")
    assert not magenta_in(page)
    assert page.document.toPlainText() == f"{tag}\nSee our site."
    assert "href" not in page.document.toHtml()


@given(text=st.text("ab1.*_#<>&[]()!`|\\-~", min_size=1))
def test_a_reply_shown_as_a_page_keeps_every_character(qapp, tmp_path_factory, text):
    html, _ = to_html(as_markdown(text), tmp_path_factory.getbasetemp(), QSize(9, 9), Theme(Colours()))
    document = QTextDocument()
    document.setHtml(html)
    assert document.toPlainText() == text


def test_the_code_on_screen_is_the_links(show):
    link = "https://example.org/pool?day=1&lane=2"
    page = show("Swimming", link)
    image = page.findChild(QrCode).grab().toImage()
    expected = [[bool(dark) for dark in line] for line in segno.make_qr(link, error="m").matrix_iter(border=4)]
    centres = range(image.width() // len(expected) // 2, image.width(), image.width() // len(expected))
    assert [[image.pixelColor(x, y).name() == "#000000" for x in centres] for y in centres] == expected


def test_a_link_too_long_for_a_code_still_shows_its_page(show):
    page = show("Swimming", "https://example.org/" + "x" * 5000)
    assert page.findChild(QrCode) is None
    assert page.document.toPlainText() == "Swimming"


def test_arrows_appear_for_a_long_page_and_reach_its_end(show):
    assert not buttons(show("Short"))
    page = show("\n\n".join(["A line"] * 25))
    bar = page.document.verticalScrollBar()
    for _ in range(4):
        press(page, "Down")
    assert bar.value() == bar.maximum() > 0


def test_a_finger_drags_a_long_page(show):
    page = show("\n\n".join(["A line"] * 25))
    glass, finger = page.windowHandle(), QTest.createTouchDevice()
    QTest.touchEvent(glass, finger, False).press(0, QPoint(300, 500)).commit()
    QTest.touchEvent(glass, finger, False).move(0, QPoint(300, 380)).commit()
    QTest.touchEvent(glass, finger, False).release(0, QPoint(300, 380)).commit()
    assert page.document.verticalScrollBar().value() == 120
