import csv
import json
from datetime import timedelta

import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy.dialects import postgresql

from logs_db.browsing import PAGE, Filter, count_labels, find_items, queue_pool
from logs_db.categories import set_extra_class
from logs_db.database import Database
from logs_db.export import read_all, spreadsheet_cell, write_csv, write_json_lines
from logs_db.labels import NO_ANSWER, add_labels, history, read_labelled, undo
from logs_db.records import now
from logs_db.statistics import read_judged, read_sales, read_unanswered, read_usage
from tests.logged import log


@pytest.fixture
def database(tmp_path):
    return Database(tmp_path / "data")


def said(database):
    return {one.input.id: (one.label.category, one.label.transcript) for one in read_labelled(database)}


def test_a_label_adds_to_the_last_and_erases_none(database):
    [one] = log(database, {"text": "hello"})
    add_labels(database, [one], {"category": "adult"}, "first", sampled=[one])
    add_labels(database, [one], {"transcript": "yellow"}, "second")
    add_labels(database, [one], {"category": "child"}, "third")
    [labelled] = read_labelled(database)
    assert (labelled.label.category, labelled.label.transcript, labelled.label.sampled) == ("child", "yellow", True)
    with database.reading() as connection:
        labels = history(connection, one)
    assert [(label.author, label.category) for label in labels] == [
        ("first", "adult"),
        ("second", "adult"),
        ("third", "child"),
    ]
    assert labels[0].transcript is None  # what the kiosk heard is not a label
    assert now() - labels[0].made_at < timedelta(minutes=1)


def test_undo_is_appended_and_spares_what_was_said_since(database):
    one, two = log(database, {}, {})
    both = add_labels(database, [one, two], {"category": "noise"}, "me")
    add_labels(database, [two], {"transcript": "hi"}, "you")
    assert sorted(undo(database, both, "me")) == sorted([one, two])
    assert said(database) == {two: (None, "hi")}
    with database.reading() as connection:
        assert [label.way for label in history(connection, one)] == ["group", "undo"]


@given(
    st.lists(
        st.tuples(st.integers(0, 1), st.sampled_from(["category", "transcript"]), st.sampled_from(["a", "b", None])),
        max_size=4,
    )
)
def test_undoing_goes_back_through_every_state(tmp_path_factory, steps):
    database = Database(tmp_path_factory.getbasetemp() / "undoing")
    ids, states, actions = log(database, {}, {}), [], []
    for which, part, value in steps:
        states.append(said(database))
        actions.append(add_labels(database, [ids[which]], {part: value}, "me"))
    for action, state in zip(reversed(actions), reversed(states), strict=True):
        undo(database, action, "me")
        assert said(database) == state


def test_what_each_category_trains(database):
    categories = ["child", "distant speech", "near speech", "too loud", "chime"]
    for one, category in zip(log(database, *[{}] * 5), categories, strict=True):
        add_labels(database, [one], {"category": category}, "me")
    for name in ("too loud", "chime", "child"):
        set_extra_class(database, name, True)
    trains = {one.label.category: one.trains for one in read_labelled(database)}
    assert [trains[category] for category in categories] == ["child", "noise", None, "too loud", "chime"]


def test_filters_and_search(database):
    old, cough, typed, missed = log(
        database,
        {"text": "where is the pool", "logged_at": now() - timedelta(9)},
        {"sound": "coughing", "accepted": False},
        {"text": "100% POOL", "sound": None, "source": "typed"},
        {"text": "a sauna", "understood": "no"},
    )
    add_labels(database, [missed], {"category": "child", "transcript": "a pool sauna"}, "me")

    def found(*words, **named):
        return [entry.id for entry, _ in find_items(database, Filter(*words, **named))]

    assert found() == [missed, typed, cough, old]
    assert found(words="Pool") == [missed, typed, old]
    assert found(words="%") == [typed]
    assert found(words="pool", since=now() - timedelta(1)) == [missed, typed]
    assert found("unlabelled", words="pool") == [typed, old]
    assert found("labelled", "child") == found("labelled", "child", "sauna") == found("misunderstood") == [missed]
    assert found("labelled", "adult") == found("labelled", "adult", "sauna") == found("doubtful") == []
    assert found("misunderstood", "adult", "pool") == [missed]
    assert found("ignored", words="pool") == []
    assert found("ignored") == found(kind="coughing") == [cough]
    assert count_labels(database) == {"child": 1}


def test_pages_follow_one_another(database):
    ids = log(database, *[{}] * (PAGE + 5))
    first = find_items(database, Filter())
    second = find_items(database, Filter(until=first[-1][0].logged_at))
    assert [entry.id for entry, _ in first + second[1:]] == ids[::-1]


def test_the_pool_holds_the_doubtful_and_a_fresh_sample_but_nothing_labelled_or_typed(database):
    doubtful, labelled, typed = log(database, {"speech_score": -0.1}, {"speech_score": 0.0}, {"audio": None})
    log(database, *[{"speech_score": sign * 30.0} for sign in (1, -1) * 200])
    add_labels(database, [labelled], {"category": "adult"}, "me")
    pools = [[{entry.id for entry in part} for part in queue_pool(database)] for _ in range(5)]
    assert all(doubtful in candidates and len(sample) == 40 for candidates, sample in pools)
    assert not any({labelled, typed} & (candidates | sample) for candidates, sample in pools)
    assert len(set().union(*(sample for _, sample in pools))) > 40


def test_unanswered_questions_follow_the_labels(database):
    missed = {"text": "a sonar", "understood": "no", "reply": "Sorry."}
    ids = log(database, *[missed] * 4, missed | {"reply": None}, {"text": "ice rink", "answer": "pool"})
    log(database, {"replaces": ids[3]})
    add_labels(database, ids[:1], {"category": "noise"}, "me")
    add_labels(database, ids[1:3], {"transcript": "a sauna"}, "me")
    add_labels(database, ids[5:], {"answer": NO_ANSWER}, "me")
    assert read_unanswered(database, None, 10) == [("a sauna", 2, False), ("ice rink", 1, True)]


def test_usage_leaves_out_imports_and_replaced_inputs(database):
    first, _, imported = log(database, {}, {"reason": "far", "sound": "noise"}, {"origin": "import"})
    log(database, {"replaces": first, "answer": "pool", "text": "the pool", "reply": "Left."})
    add_labels(database, [imported], {"category": "distant speech"}, "me")
    usage = read_usage(database, None)
    assert (usage.by_day.total(), usage.rejections, len(usage.visits)) == (2, {"far": 1}, 1)
    assert usage.answers == {"pool": {"the pool": 1}}
    assert [(one.truth, one.verdict, one.fair) for one in read_judged(database, None)] == [("noise", "adult", True)]


def test_no_query_calls_a_function_that_postgresql_lacks(database):
    statements = []
    sa.event.listen(database._engine, "before_execute", lambda _, statement, *rest: statements.append(statement))
    find_items(database, Filter("labelled", "adult", "x"))
    for read in (read_usage, read_sales, read_judged):
        read(database, now())
    read_unanswered(database, None, 1)
    queue_pool(database)
    parts = [part for statement in statements for part in sa.sql.visitors.iterate(statement)]
    assert {part.name for part in parts if isinstance(part, sa.sql.functions.Function)} == {"coalesce", "count"}
    assert all(str(statement.compile(dialect=postgresql.dialect())).startswith("SELECT") for statement in statements)


@given(st.text(alphabet="=+-@\t\r\n a1'"))
def test_no_text_is_left_as_a_formula(text):
    cell = spreadsheet_cell(text)
    assert cell in (text, f"'{text}")
    assert not cell.lstrip().startswith(tuple("=+-@"))


def test_exports_keep_what_was_said_as_text(database, tmp_path):
    words = '=HYPERLINK("x");=1+1\né'
    one, _ = log(database, {"text": words, "speech_score": -2.5}, {})
    add_labels(database, [one], {"category": "child", "order": [{"item": "tea", "quantity": 1, "options": {}}]}, "@me")
    assert write_csv(database, read_all(database, False), tmp_path / "log.csv") == 2
    with (tmp_path / "log.csv").open(encoding="utf-8-sig", newline="") as file:
        row, unlabelled = csv.DictReader(file)
    assert (row["text"], row["labelled_by"], row["speech_score"]) == (f"'{words}", "'@me", "-2.5")
    assert json.loads(row["right_order"])[0]["item"] == "tea"
    assert unlabelled["label"] == unlabelled["labelled_at"] == ""
    assert write_json_lines(database, read_all(database, True), tmp_path / "log.jsonl") == 1
    assert json.loads((tmp_path / "log.jsonl").read_text())["text"] == words
