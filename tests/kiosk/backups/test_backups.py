import io
import json
import shutil
import tarfile
from contextlib import closing
from datetime import timedelta
from threading import Event, Thread
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kiosk.backups import saving
from kiosk.backups.archive import Header, Reader, Writer, check_backup
from kiosk.backups.restoring import restore_backup
from kiosk.backups.saving import save_backup
from kiosk.errors import KioskError
from kiosk.fleet.lock import sole_sync
from kiosk.privacy.forgetting import forget
from kiosk.settings import load_settings, save_settings
from kiosk.supervision.lock import sole_kiosk
from logs_db.audio import read_audio, read_capture
from logs_db.board import Board
from logs_db.database import Database
from logs_db.erasures import Erasure, read_erasures
from logs_db.errors import LogError
from logs_db.export import read_all
from logs_db.records import now
from tests.kiosk.privacy.visits import ago, holding, recordings, visit

VERSION = "0123456789abcdef"


def contents(folder):
    with closing(Database(folder)) as database:
        items = list(read_all(database, False))
        sounds = [(read_audio(database, e.audio)[0], read_capture(database, e)[0]) for e, _ in items if e.audio]
        return items, [sound.tobytes() for pair in sounds for sound in pair]


def names(folder):
    return [entry.text.split()[-1] for entry, _ in contents(folder)[0]]


@pytest.fixture
def backup(database, tmp_path):
    for word, hours in (("zebedee", 3), ("mabel", 2)):
        visit(database, word, ago(hours=hours))
    save_backup(database.folder, None, tmp_path / "backup.tar", print)
    return tmp_path / "backup.tar"


def test_a_new_machine_gets_everything_back(database, tmp_path, kiosk):
    data, site, new = database.folder, tmp_path / "my site", tmp_path / "new"
    visit(database, "mabel", ago(hours=1))
    for file in (site / "pages/café.md", site / ".git/config", data / "models" / VERSION / "rejector.npz"):
        file.parent.mkdir(parents=True)
        file.write_text(file.name)
    (site / "pages/round").symlink_to(site)
    (data / "models/current").symlink_to(VERSION)
    save_settings(data, site=site, retention_days=30, log_audio=False)
    (tmp_path / "stick").mkdir()

    saved = json.loads(kiosk("backup", tmp_path / "stick", "--data", data, "--json").stdout)
    (file,) = (tmp_path / "stick").iterdir()
    assert (saved["inputs"], saved["recordings"], file.stat().st_mode & 0o777) == (1, 2, 0o600)
    shutil.rmtree(site)
    assert kiosk("restore", file, "--data", new).stdout.startswith("Restored 1 input from")

    assert contents(new) == contents(data)
    assert (new / "models/current").readlink().name == VERSION
    assert (new / "models/current/rejector.npz").read_text() == "rejector.npz"
    restored = load_settings(new)
    assert (restored.retention_days, restored.log_audio, new.stat().st_mode & 0o777) == (30, False, 0o700)
    assert [path.name for path in restored.site.rglob("*")] == ["pages", "café.md"]


def test_a_backup_is_consistent_while_the_log_is_written(database, tmp_path):
    stop, begun = Event(), Event()

    def serve():
        while not stop.is_set():
            visit(database, "mabel", now())
            begun.set()

    (writer := Thread(target=serve)).start()
    try:
        assert begun.wait(60)
        saved = save_backup(database.folder, None, tmp_path / "backup.tar", print)
    finally:
        stop.set()
        writer.join()
    restore_backup(tmp_path / "backup.tar", tmp_path / "new", print)
    items, sounds = contents(tmp_path / "new")
    assert (len(items), saved.missing) == (saved.inputs, 0)
    assert sounds == contents(database.folder)[1][: len(sounds)] != []


def test_what_is_erased_or_lost_during_a_backup_leaves_no_row_without_its_file(database, tmp_path, monkeypatch):
    visit(database, "zebedee", ago(hours=3))
    (database.folder / visit(database, "mabel", ago(hours=1)).audio).unlink()
    add_audio = saving._add_audio
    monkeypatch.setattr(saving, "_add_audio", lambda *a: forget(database, Erasure(until=ago(hours=2))) or add_audio(*a))
    assert save_backup(database.folder, None, tmp_path / "backup.tar", print).missing == 3
    restore_backup(tmp_path / "backup.tar", tmp_path / "new", print)
    assert [entry.audio for entry, _ in contents(tmp_path / "new")[0]] == [None]
    assert holding("zebedee", tmp_path / "new") == []


def test_a_failed_backup_leaves_the_earlier_one_and_nothing_else(database, backup, monkeypatch):
    before = backup.read_bytes(), sorted(backup.parent.iterdir())
    monkeypatch.setattr(Writer, "seal", lambda _: None)  # as if the disk had dropped the end
    with pytest.raises(KioskError, match="incomplete"):
        save_backup(database.folder, None, backup, print)
    assert (backup.read_bytes(), sorted(backup.parent.iterdir())) == before
    with pytest.raises(KioskError, match="lies inside"):
        save_backup(database.folder, None, database.folder / "backup.tar", print)


def damage(database):
    database.close()
    with database.path.open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * (database.path.stat().st_size - 4096))


def test_a_damaged_log_is_not_backed_up_but_can_be_replaced(database, backup):
    damage(database)
    with pytest.raises(LogError):
        save_backup(database.folder, None, backup, print)
    notes = restore_backup(backup, database.folder, print).notes
    assert names(database.folder) == ["zebedee", "mabel"]
    assert "repeat any `kiosk forget`" in notes[0]
    assert len(list(database.folder.glob("damaged-*/log.sqlite"))) == 1


def test_restore_keeps_what_was_there_and_what_was_forgotten_stays_so(database, backup):
    data = database.folder
    last = visit(database, "aldous", ago(hours=1))
    forget(database, Erasure(kiosk_id=database.kiosk_id, until=ago(minutes=150)))
    save_settings(data, log_audio=False, retention_days=7)
    database.close()
    assert restore_backup(backup, data, print).inputs == 1
    (aside,) = data.glob("before-restore-*")
    assert (names(data), names(aside), holding("zebedee", data)) == (["mabel"], ["mabel", "aldous"], [])
    assert (load_settings(data).log_audio, load_settings(data).retention_days) == (False, 7)
    with closing(Database(data)) as restored:
        assert visit(restored, "edith", now() + timedelta(hours=1)).sequence == last.sequence + 1
        forget(restored, Erasure(kiosk_id=restored.kiosk_id, until=now()))
    assert (holding("aldous", data), holding("mabel", data), len(recordings(data))) == ([], [], 1)


def test_a_console_that_stays_open_follows_a_restore_from_another_machine(database, backup, tmp_path):
    with closing(Database(tmp_path / "new")) as console:
        restore_backup(backup, console.folder, print)
        Board(console).set_sold_out("latte", True)
        forget(console, Erasure(kiosk_id=console.kiosk_id, until=now()))
    assert holding("zebedee", tmp_path / "new") == []


def test_a_kiosks_erasure_never_returns_from_a_replaced_log_as_the_whole_fleets(database, backup):
    restore_backup(backup, database.folder, print)
    forget(database, Erasure(kiosk_id=database.kiosk_id, until=ago(minutes=150)))
    damage(database)
    assert restore_backup(backup, database.folder, print).inputs == 1
    with database.reading() as connection:
        assert [erasure.kiosk_id for erasure in read_erasures(connection)] == [database.kiosk_id]


def test_a_full_disk_does_not_keep_an_erasure_from_a_replaced_log(database, backup, monkeypatch):
    restore_backup(backup, database.folder, print)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(LogError, match="too full"):
        forget(database, Erasure(until=now()))
    assert recordings(database.folder) == set()


def test_a_log_that_is_being_synced_is_not_replaced(database, backup):
    """The sync would move the restored log's bookmark past changes that are yet to be made."""
    with sole_sync(database.folder, 0), pytest.raises(KioskError, match="being synced"):
        restore_backup(backup, database.folder, print)


def test_a_running_kiosk_is_not_restored_under(database, backup):
    with sole_kiosk(database.folder), pytest.raises(KioskError, match="already running"):
        restore_backup(backup, database.folder, print)


def made_by_hand(path, name, **header):
    with path.open("wb") as file, open(__file__, "rb") as source:  # noqa: PTH123
        writer = Writer(file, Header(made=now(), data=path, models=None, **header))
        writer.add(name, source)
        writer.seal()


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda path: path.write_bytes(b""), "not a kiosk's backup"),
        (lambda path: path.write_bytes(path.read_bytes()[:60_000]), "damaged or incomplete"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"mabel", b"mable")), "damaged or incomplete"),
        (lambda path: made_by_hand(path, "log.sqlite"), "no sound log"),
        (lambda path: made_by_hand(path, "audio/../../beside"), "damaged or incomplete"),
        (lambda path: made_by_hand(path, "log.sqlite", revision="9999"), "newer version"),
        (lambda path: made_by_hand(path, "log.sqlite", format=99), "newer version"),
    ],
)
def test_a_bad_backup_changes_nothing(database, backup, spoil, why):
    def files():
        return {path for path in database.folder.rglob("*") if path.suffix != ".lock"}

    before = contents(database.folder), files()
    spoil(backup)
    with pytest.raises(KioskError, match=why):
        restore_backup(backup, database.folder, print)
    assert (contents(database.folder), files()) == before


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_a_changed_byte_or_a_cut_is_noticed_unless_it_changes_nothing(backup, data):
    def read(stored):
        return [(member.name, b"".join(pieces)) for member, pieces in Reader(io.BytesIO(stored), backup).members()]

    whole = backup.read_bytes()
    with tarfile.open(backup) as tar:  # any tar can open it
        edge = data.draw(st.sampled_from([member.offset for member in tar]))
    place = edge + data.draw(st.integers(0, 1023))
    for spoilt in (whole[:place], whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]):
        try:
            assert read(spoilt) == read(whole)
        except KioskError as error:
            assert "damaged" in str(error)
    assert check_backup(backup).revision
