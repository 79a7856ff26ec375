import shutil

import pytest

from dialogue.errors import SiteError
from dialogue.site import load_site
from kiosk.supervision.last_good_site import FILE_NAME, remember_site, site_or_last_good
from logs_db.board import Board
from logs_db.database import Database
from tests.kiosk.engine.rig import ANSWERS, write_site
from tests.kiosk.hall import needs_hall

BROKEN_MENU = "group,name,price\nitem,latte,cheap\n"


@pytest.fixture
def site(tmp_path):
    folder = write_site(tmp_path / "site", 'logo = "logo.svg"\n')
    (folder / "logo.svg").touch()
    remember_site(site := load_site(folder), tmp_path)
    return site


@pytest.mark.parametrize(
    "spoil",
    [
        lambda folder: (folder / "menu.csv").write_text(BROKEN_MENU),
        lambda folder: (folder / "site.toml").write_text("name = "),
        lambda folder: (folder / "logo.svg").unlink(),
        shutil.rmtree,
    ],
)
def test_a_broken_site_gives_way_to_what_it_last_was(site, tmp_path, spoil):
    spoil(site.folder)
    found = site_or_last_good(site.folder, tmp_path)
    assert (found.folder, found.version, found.menu.items) == (site.folder, site.version, site.menu.items)


def test_an_edit_made_since_the_site_was_read_is_not_taken_for_good(site, tmp_path):
    (site.folder / "menu.csv").write_text(BROKEN_MENU)
    remember_site(site, tmp_path)
    assert site_or_last_good(site.folder, tmp_path).version == site.version


def test_neither_another_sites_copy_nor_a_damaged_one_hides_the_mistake(site, tmp_path):
    with pytest.raises(SiteError, match="no such folder"):
        site_or_last_good(tmp_path / "other", tmp_path)
    (site.folder / "menu.csv").write_text(BROKEN_MENU)
    (tmp_path / FILE_NAME).write_text("{")
    with pytest.raises(SiteError, match="cheap"):
        site_or_last_good(site.folder, tmp_path)


@needs_hall
def test_power_on_after_a_broken_edit_serves_visitors_and_tells_the_staff(hall):
    hall.start_subject()
    (hall.site / "answers.csv").write_text(ANSWERS.replace("behind the stairs", "next door"))
    hall.soon(lambda: "next door" in hall.ask("where are the toilets"))
    hall.kiosk.kill()
    hall.kiosk.wait()
    hall.notified.clear()
    (hall.site / "menu.csv").write_text(BROKEN_MENU)
    hall.start_subject()
    assert "next door" in hall.ask("where are the toilets")
    board = Board(Database(hall.data))
    [alert] = hall.soon(board.alerts)
    assert "menu.csv" in alert.message
    write_site(hall.site)
    hall.soon(lambda: not board.alerts())
    hall.soon(lambda: "behind the stairs" in hall.ask("where are the toilets"))
