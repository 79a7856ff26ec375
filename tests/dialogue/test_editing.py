import re
from decimal import Decimal
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font

from dialogue.editing import (
    AnswerEdit,
    add_picture,
    read_menu_rows,
    remove_answer,
    save_answer,
    save_hours,
    save_menu_row,
)
from dialogue.errors import SiteError
from dialogue.manager import Dialogue
from dialogue.site import load_site
from dialogue.unanswered import group_unanswered

ANSWERS = (
    "\ufeffOur answers;;;\r\n\r\nID;Question;Answer;My notes\r\n"
    'pool;"Where is the pool?";"Left;\r\nthen right.";ask at the desk\r\n'
    ";Can I swim?;;\r\nwifi; Is there wifi?;Yes.;\r\nwifi;Internet?"
).encode()


def start(folder):
    (folder / "site.toml").write_text('name = "Hall"\nsentence_encoder = "none"\n')
    (folder / "answers.csv").write_bytes(ANSWERS)
    return folder


@pytest.fixture
def site(tmp_path):
    return start(tmp_path)


def answers(site):
    return {answer.id: answer for answer in load_site(site).answers}


def files(site):
    return {path: path.read_bytes() for path in site.rglob("*") if path.is_file()}


def test_an_example_is_one_more_line_and_never_a_formula(site):
    save_answer(site, AnswerEdit("pool", {}, ["=swimming; today", "can i swim", "???"]))
    assert (site / "answers.csv").read_bytes() == ANSWERS + b'\r\npool;"swimming; today";;\r\n'


def test_a_change_touches_only_its_row_and_a_new_column_the_header(site):
    save_answer(site, AnswerEdit("wifi", {"answer": "No.", "topic": "Help"}))
    expected = ANSWERS.replace(b"My notes", b"My notes;topic").replace(
        b" Is there wifi?;Yes.;", b"Is there wifi?;No.;;Help"
    )
    assert (site / "answers.csv").read_bytes() == expected


def test_removing_the_first_question_keeps_the_answer_and_the_rows_that_lean_on_it(site):
    save_answer(site, AnswerEdit("pool", {}, removed=["Where is the pool?"]))
    assert (answers(site)["pool"].questions, answers(site)["pool"].text) == (("Can I swim?",), "Left; then right.")
    assert b"ask at the desk" in (site / "answers.csv").read_bytes()
    remove_answer(site, "pool")
    assert list(answers(site)) == ["wifi"]


@given(st.text(min_size=1, max_size=30), st.text(min_size=1, max_size=30))
def test_any_new_answer_is_saved_with_the_others_intact_or_changes_nothing(tmp_path_factory, question, reply):
    site = start(tmp_path_factory.mktemp("site"))
    try:
        made = save_answer(site, AnswerEdit(None, {"answer": f"So {reply}"}, [question]))
    except SiteError:
        assert not re.search("[a-z]", question)
        assert (site / "answers.csv").read_bytes() == ANSWERS
    else:
        assert list(answers(site)) == ["pool", "wifi", made]
        assert (site / "answers.csv").read_bytes().startswith(ANSWERS)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (
            lambda site: save_answer(site, AnswerEdit("pool", {"until": "soon"}, page="# Pool")),
            "answers.csv, row 4: until",
        ),
        (lambda site: save_answer(site, AnswerEdit("wifi", {"answer": ""})), "has no answer"),
        (lambda site: save_answer(site, AnswerEdit("gone", {"answer": "Hm."})), "no longer there"),
        (lambda site: save_answer(site, AnswerEdit("wifi", {}, page="x" * 300_000)), "limit of 200 kB"),
        (lambda site: save_menu_row(site, None, {"group": "item", "name": "tea", "price": "cheap"}), "menu.csv"),
        (lambda site: save_hours(site, {"monday": "mornings"}), "site.toml: hours: monday"),
    ],
)
def test_an_edit_that_would_not_load_changes_nothing(site, edit, cause):
    before = files(site)
    with pytest.raises(SiteError, match=cause):
        edit(site)
    assert files(site) == before


def test_a_table_that_is_open_in_a_spreadsheet_is_left_alone(site):
    (site / ".~lock.answers.csv#").touch()
    with pytest.raises(SiteError, match="open in a spreadsheet"):
        remove_answer(site, "pool")


def test_a_page_and_a_picture_replace_no_other(site, tmp_path_factory):
    picture, names = tmp_path_factory.mktemp("camera") / "My Map.PNG", []
    for content in (b"one", b"one", b"two"):
        picture.write_bytes(content)
        names.append(add_picture(site, picture))
    assert names == ["pictures/my-map.png", "pictures/my-map.png", "pictures/my-map-2.png"]
    (site / "pages").mkdir()
    (site / "pages/pool.md").write_text("another's")
    save_answer(site, AnswerEdit("pool", {}, page="# Pool"))
    assert (site / answers(site)["pool"].page).read_text() == "# Pool\n"
    assert (site / "pages/pool.md").read_text() == "another's"


def test_hours_keep_the_comments_and_line_ends(site):
    written = b'name = "Hall" # ours\r\n\r\n[hours]\r\nmonday = "9:00-17:00" # short\r\nsunday = "closed"\r\n'
    written += b"\r\n[colours]\r\n# none\r\n"
    (site / "site.toml").write_bytes(written)
    save_hours(site, {"monday": "9:00-18:00", "12-25": "closed"})
    assert (site / "site.toml").read_bytes() == written.replace(b"17:", b"18:").replace(b"sunday", b"12-25")


def test_a_workbook_keeps_its_other_sheets_formats_and_the_results_of_its_formulas(site):
    book = Workbook()
    book.active["A1"] = "Notes"
    sheet = book.create_sheet("Menu")
    for row in (
        ["Our menu"],
        ["group", "name", "price"],
        ["item", "tea", 2, "my note"],
        ["item", "pie", "=C3*2"],
        ["item", "bun", 1],
    ):
        sheet.append(row)
    sheet["C3"].font = Font(bold=True)
    book.save(site / "book.zip")
    with ZipFile(site / "book.zip") as source, ZipFile(site / "menu.xlsx", "w") as target:
        parts = {
            name: re.sub(rb"</f><v ?/>|</f><v></v>", b"</f><v>4</v>", source.read(name)) for name in source.namelist()
        }
        for name, part in parts.items():
            target.writestr(name, part)
    tea, pie, bun = read_menu_rows(site)
    save_menu_row(site, tea, {"price": "2.50", "category": "Drinks & <more>"})
    save_menu_row(site, bun, None)
    save_menu_row(site, None, {"group": "item", "name": "=soup", "price": "3"})
    with pytest.raises(SiteError, match="C4 holds a formula"):
        save_menu_row(site, pie, {"price": "5"})
    items = [(item.name, item.price, item.category) for item in load_site(site).menu.items]
    assert items == [("tea", Decimal("2.5"), "Drinks & <more>"), ("pie", 4, ""), ("=soup", 3, "")]
    sheet = load_workbook(site / "menu.xlsx")["Menu"]
    assert (sheet["C3"].value, sheet["C3"].font.bold, sheet["D3"].value, sheet["C4"].value) == (
        2.5,
        True,
        "my note",
        "=C3*2",
    )
    assert sheet["B5"].data_type == "s"
    with ZipFile(site / "menu.xlsx") as saved:
        assert [name for name, part in parts.items() if saved.read(name) != part] == ["xl/worksheets/sheet2.xml"]


def test_a_site_without_a_menu_gets_one(site):
    save_menu_row(site, None, {"group": "item", "name": "tea", "price": "2"})
    assert [item.name for item in load_site(site).menu.items] == ["tea"]


def test_unanswered_questions_are_grouped_and_counted_until_they_are_answered(site, tmp_path):
    asked = [("do you sell stamps", 3, False), ("is there a sauna", 2, False), ("Is there a sauna?", 1, False)]
    asked += [("have you got a sauna", 1, False), ("where is the pool", 9, False), ("where is the pool table", 1, True)]

    def grouped():
        topics = group_unanswered(Dialogue(load_site(site), tmp_path), asked, tmp_path)
        return [(topic.wordings[0][0], topic.count, topic.nearest) for topic in topics]

    assert grouped() == [
        ("is there a sauna", 4, None),
        ("do you sell stamps", 3, None),
        ("where is the pool table", 1, "pool"),
    ]
    save_answer(site, AnswerEdit(None, {"answer": "Upstairs."}, ["where is the pool table", "do you sell stamps"]))
    assert grouped() == [("is there a sauna", 4, None)]
