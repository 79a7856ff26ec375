from filelock import FileLock
from PySide6.QtTest import QTest

from audition.heard import Sound
from audition.models import load_models
from audition.sound_judge import SoundJudge
from kiosk.learning.versions import find_version
from kiosk.paths import SHIPPED_MODELS, models_folder
from logs_db.categories import CATEGORIES
from logs_db.labels import read_labelled
from tests.logged import log
from tests.speech import hiss, knock, say, scene


def sound(kind="adult", margin=5.0, seconds=0.5, **fields):
    scores = {name.value: -5 - margin * (name != kind) for name in Sound}
    return {"signal": hiss(seconds, -30), "sound": kind, "scores": scores, "speech_score": margin} | fields


def labels(clerk):
    return {one.input.id: one.label for one in read_labelled(clerk.database)}


def test_each_key_labels_one_input_and_the_next_plays(clerk):
    log(clerk.database, *(sound(margin=n, seconds=1 + n / 10) for n in range(10)))
    page, heard = clerk.open(), []
    clerk.type("Morning shift", into=clerk.window.author)
    clerk.press("Return")
    for key in "1234567890":
        heard.append(page.inputs.current)
        clerk.press(key)
    stored = labels(clerk)
    assert tuple(stored[row.entry.id].category for row in heard) == CATEGORIES
    assert clerk.loudspeaker.seconds == [row.entry.end for row in heard]
    assert [stored[row.entry.id].sampled for row in heard] == [False, False, False, False, True] * 2
    assert heard[0].entry.speech_score == min(row.entry.speech_score for row in heard if row.why != "random")
    assert {(label.author, label.transcript) for label in stored.values()} == {("Morning shift", None)}
    clerk.press("1")
    assert page.inputs.current is None
    assert labels(clerk) == stored


def test_keys_faster_than_the_disk_lose_nothing_and_the_queue_goes_on(clerk):
    log(clerk.database, *(sound(margin=n, seconds=0.1) for n in range(60)))
    page = clerk.open()
    with FileLock(clerk.database.folder / "log.lock"):  # as while the kiosk is writing
        for _ in range(50):
            QTest.keyClick(page.inputs.lines, "5")
    clerk.wait()
    clerk.press(*"5" * 10)
    assert [label.revision for label in labels(clerk).values()] == [1] * 60


def test_one_key_labels_similar_sounds_and_one_undoes_it(clerk):
    *knocks, _ = log(clerk.database, *[sound("noise", text="bang")] * 3, sound("child", 40.0))
    page = clerk.open()
    clerk.press("/")
    clerk.type("bang")
    clerk.press("Return", "G")
    assert clerk.loudspeaker.seconds[-1] == 3 * 0.75
    clerk.press("4")
    assert {key: label.category for key, label in labels(clerk).items()} == dict.fromkeys(knocks, "coughing")
    clerk.press("Z")
    assert not labels(clerk)
    assert {row.entry.id for row in page.inputs.selected} == set(knocks)
    clerk.press("Ctrl+Z")
    assert "nothing to undo" in clerk.message


def test_transcript_answer_and_order_are_stored_only_when_a_person_gives_them(clerk):
    [one] = log(clerk.database, sound(text="<b>two</b> keys", reply="Sorry.", understood="no"))
    page = clerk.open()
    assert "<b>two</b> keys" in page.account.toPlainText()
    assert "No answer or menu item was close enough" in page.account.toPlainText()
    clerk.press("T")
    assert page.transcript.text() == "<b>two</b> keys"
    clerk.press("Esc")
    assert not labels(clerk)
    for key, words in {"T": "2 large teas", "A": "wi-f", "O": "two large teas"}.items():
        clerk.press(key)
        clerk.type(words)
        clerk.press("Return")
    clerk.press("O")
    clerk.type("a unicorn")
    clerk.press("Return")
    assert "is not clearly an order" in clerk.message
    clerk.press("2")
    label = labels(clerk)[one]
    assert (label.category, label.transcript, label.answer, label.revision) == ("child", "2 large teas", "wifi", 4)
    assert label.order == [{"item": "tea", "quantity": 2, "options": {"size": "large"}}]


def test_an_answer_is_picked_from_the_list_with_the_arrows(clerk):
    [one] = log(clerk.database, sound())
    clerk.open()
    clerk.press("A")
    clerk.type("i")
    clerk.press("Down", "Down", "Return", "1")
    assert (labels(clerk)[one].answer, labels(clerk)[one].category, labels(clerk)[one].revision) == (
        "hours",
        "adult",
        2,
    )


def test_a_class_of_ones_own_gets_a_key_and_a_lost_recording_can_be_labelled(clerk):
    log(clerk.database, {"audio": "gone.flac"})
    clerk.open("Retrain").add_class("Door  Chime")
    clerk.wait()
    clerk.open()
    clerk.press("F1")
    assert [one.trains for one in read_labelled(clerk.database)] == ["door chime"]


def test_from_keys_to_a_retrained_model_and_back(clerk):
    """In this hall a toy chatters all day, and the shipped models take it for a visitor."""
    places = ["pool", "gym", "lift", "exit", "cafe", "library", "garden", "bus", "hall", "desk", "studio", "shop"]
    toy = [scene(0.3, say(f"hello, come to the {place}", "en-us+f5", 210), 0.3) for place in places]
    visitors = [scene(0.3, say(f"where is the {place}"), 0.3) for place in places]
    knocks = [scene(0.3, knock(seed), 0.3) for seed in range(12)]
    judge, keys = SoundJudge(load_models(SHIPPED_MODELS), None), {}
    for key, signals in {"5": toy[2:] + knocks, "1": visitors[2:]}.items():
        for signal in signals:
            verdict = judge.classify(signal)
            [one] = log(clerk.database, {"signal": signal, **vars(verdict)})
            keys[one] = key

    def accepted(signals):
        judge = SoundJudge(load_models(models_folder(clerk.database.folder)), None)
        return [judge.classify(signal).accepted for signal in signals]

    assert accepted(toy[:2] + visitors[:2]) == [True] * 4
    page = clerk.open()
    while page.inputs.current:
        clerk.press(keys[page.inputs.current.entry.id])
    retraining = clerk.open("Retrain")
    clerk.click(retraining.starter)
    clerk.wait(lambda: not retraining.command.busy)
    assert models_folder(clerk.database.folder) != SHIPPED_MODELS, clerk.message
    assert accepted(toy[:2] + visitors[:2]) == [False, False, True, True]
    assert [retraining.versions.topLevelItem(n).text(2) for n in range(2)] == ["in use", ""]
    assert find_version(clerk.database.folder).lines[0] in retraining.outcome.toPlainText()
    clerk.click(retraining.roller)
    assert models_folder(clerk.database.folder) == SHIPPED_MODELS


def test_retraining_without_labels_says_so(clerk):
    retraining = clerk.open("Retrain")
    clerk.click(retraining.starter)
    clerk.wait(lambda: not retraining.command.busy)
    assert "label" in clerk.message
    assert retraining.starter.isEnabled()
