import configparser
import json
import shlex
import shutil

import pytest
import soundfile

from dialogue.errors import SiteError
from kiosk.console.icon import install_icon
from kiosk.importing import add_recordings, read_recordings
from kiosk.report.page import render_report
from logs_db.database import Database
from logs_db.inputs import read_inputs
from logs_db.labels import add_labels, read_labelled
from tests.logged import log
from tests.speech import knock, say


@pytest.fixture
def database(tmp_path):
    soundfile.write(tmp_path / "hello.wav", say("hello there"), 16_000)
    soundfile.write(tmp_path / "knock.wav", knock(), 44_100)
    return Database(tmp_path / "data")


def imported(database, rows):
    table = database.folder.parent / "table.csv"
    table.write_text(f"path,label,transcript\n{rows}")
    return [outcome for _, outcome in add_recordings(database, read_recordings(table, database), "me", None)]


def test_importing_twice_adds_nothing_whatever_the_files_are_called(database, tmp_path):
    assert imported(database, "hello.wav,Adult,hello there\nknock.wav,noise,\nknock.wav,noise,") == ["added"] * 2
    hello, other = read_inputs(database)
    assert hello.visit_id != other.visit_id
    add_labels(database, [hello.id], {"category": "child"}, "clerk")
    shutil.copy(tmp_path / "hello.wav", tmp_path / "copy.wav")
    assert imported(database, "copy.wav,adult,hello there\nknock.wav,too_loud,") == ["known", "relabelled"]
    assert {one.label.category for one in read_labelled(database)} == {"child", "too loud"}
    assert len(list(database.folder.rglob("*.flac"))) == 2


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("gone.wav,adult", "gone.wav: No such file"),
        ("table.csv,adult", "not a readable recording"),
        ("knock.wav,dog", 'the label "dog" is not one of adult, child'),
        ("hello.wav,noise", "the same recording as on row 2"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_added(database, row, cause):
    with pytest.raises(SiteError, match=f"row 3: .*{cause}"):
        imported(database, f"hello.wav,adult\n{row}")
    assert not list(read_inputs(database))


def test_import_then_export_for_kaldi(database, tmp_path, kiosk):
    (tmp_path / "table.csv").write_text("path,label,transcript\nhello.wav,adult,hello there\nknock.wav,noise,")
    assert json.loads(kiosk("import", "--data", database.folder, "--json", tmp_path / "table.csv").stdout)["added"] == 2
    assert [len(entry.scores) for entry in read_inputs(database)] == [5, 5]
    log(database, {"audio": None, "source": "typed"}, {"audio": "gone.flac"})
    result = kiosk("export", "--data", database.folder, tmp_path / "kaldi")
    assert "Wrote 2 inputs" in result.stdout
    assert "gone.flac: is missing" in result.stderr
    tables = {
        name: dict(line.split(" ", 1) for line in (tmp_path / "kaldi" / name).read_text().splitlines())
        for name in ("wav.scp", "text", "utt2spk", "spk2utt")
    }
    assert (
        list(tables["wav.scp"]) == list(tables["text"]) == sorted(tables["utt2spk"]) == list(tables["spk2utt"].values())
    )
    assert sorted(tables["text"].values()) == ["<noise>", "hello there"]
    assert {soundfile.info(path).samplerate for path in tables["wav.scp"].values()} == {16_000}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("export", "hello.wav", "--format", "csv"), "already exists"),
        (("export", "data"), "not an empty folder"),
        (("export", "nowhere/log.csv"), "cannot be written"),
        (("report", "hello.wav"), "must end in .html"),
    ],
)
def test_an_output_that_would_do_harm_is_refused_in_one_line(database, tmp_path, kiosk, words, cause):
    result = kiosk(words[0], tmp_path / words[1], *words[2:], "--data", database.folder)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert cause in result.stderr


def test_the_report_counts_and_keeps_what_was_said_as_text(database):
    assert "Label some inputs" in render_report(database, None)
    words = '<script>alert("{{ 7 * 7 }}")</script>'
    ids = log(
        database,
        {"text": words, "answer": "<i>", "reply": "Hi.", "timings": {"endpoint": 300.0, "dialogue": 21.0}},
        {"text": words, "understood": "no", "reply": "Sorry.", "timings": {"endpoint": 321.0}},
        {"sound": "noise", "speech_score": -4.0, "accepted": False, "reason": "sounded like noise"},
    )
    for one, category in zip(ids, ("adult", "child", "noise"), strict=True):
        add_labels(database, [one], {"category": category}, "me")
    page = render_report(database, None)
    assert "<script" not in page
    assert "<i>" not in page
    assert page.count("&lt;script&gt;alert(&#34;{{ 7 * 7 }}&#34;)") == 2
    assert page.count("src=") == page.count('src="data:image/png') == 4
    for figure in ("sounded like noise", "33.3%", "EER 0.0%", ">321<"):
        assert figure in page


def test_the_icon_opens_the_same_site_whatever_its_name(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    monkeypatch.setattr("kiosk.console.icon.user_desktop_path", lambda: tmp_path)
    site = tmp_path / 'the "100%" \\ hall'
    in_menu, on_desktop = install_icon(site, tmp_path)
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(on_desktop)
    words = shlex.split(entry["Desktop Entry"]["Exec"].replace("\\\\", "\\").replace("%%", "%"))
    assert words[2:] == ["kiosk", "console", "--site", str(site), "--data", str(tmp_path)]
    assert in_menu.parent == tmp_path / "share/applications"
    install_icon(None, tmp_path)
    assert "--site" not in in_menu.read_text()  # it follows `kiosk setup`
