"""The answers table: example questions, and what to say and show for them."""

import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import cast, get_args

from dialogue.errors import SiteError
from dialogue.tables import Row, read_table
from dialogue.turn import Gesture

MOST_ROWS = 50_000
MOST_ANSWERS = 5_000
MOST_PAGE_BYTES = 200_000
FIELDS = ("time", "date", "open_now", "hours_today", "name", "agent")
FIELD = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Answer:
    id: str
    questions: tuple[str, ...]
    rows: tuple[int, ...]  # of each question
    text: str
    title: str  # on its button
    topic: str = ""  # groups the buttons
    child_text: str = ""
    subject: str = ""  # what "it" means in the next question
    page: str = ""  # a Markdown file, relative to the site folder
    link: str = ""
    gesture: Gesture = "none"
    first_day: date | None = None
    last_day: date | None = None

    def holds_on(self, day: date) -> bool:
        return (self.first_day or day) <= day <= (self.last_day or day)


def load_answers(path: Path) -> tuple[Answer, ...]:
    grouped = group_rows(read_table(path, ("id", "question", "answer"), MOST_ROWS))
    return tuple(_answer(rows) for rows in sorted(grouped.values(), key=lambda rows: rows[0].number))


def group_rows(rows: list[Row]) -> dict[str, list[Row]]:
    """By id, in lower case."""
    grouped: dict[str, list[Row]] = {}
    for row in rows:
        # Staff leave the id blank, or merge its cells, under the first row of an answer.
        continued = grouped and not row["id"] and not row["answer"]
        key = next(reversed(grouped)) if continued else row.required("id").lower()
        grouped[key] = grouped.pop(key, [])
        grouped[key].append(row)
        if len(grouped) > MOST_ANSWERS:
            raise row.error(f"more than the limit of {MOST_ANSWERS:,} answers")
    return grouped


def _answer(rows: list[Row]) -> Answer:
    def holder(column: str) -> Row:
        """The row that fills this column: usually the first, but a sorted sheet may have moved it."""
        filled = [row for row in rows if row[column]]
        if other := next((row for row in filled if row[column] != filled[0][column]), None):
            raise other.error(f'the id "{rows[0]["id"]}" already has another {column}, on row {filled[0].number}')
        return filled[0] if filled else rows[0]

    asked = [row for row in rows if row["question"]]
    if not asked:
        raise rows[0].error(f'the id "{rows[0]["id"]}" has no question')
    if not holder("answer")["answer"]:
        raise rows[0].error(f'the id "{rows[0]["id"]}" has no answer')
    cells = {name: holder(name)[name] for name in ("title", "topic", "subject", "page", "link", "gesture")}
    gesture = cells["gesture"].lower() or "none"
    if gesture not in get_args(Gesture.__value__):
        raise holder("gesture").error(f'the gesture "{gesture}" is not one of {", ".join(get_args(Gesture.__value__))}')
    first_day, last_day = holder("from").day("from"), holder("until").day("until")
    if first_day and last_day and last_day < first_day:
        raise holder("until").error("until is earlier than from")
    return Answer(
        id=rows[0]["id"],
        questions=tuple(row["question"] for row in asked),
        rows=tuple(row.number for row in asked),
        text=holder("answer")["answer"],
        title=cells["title"] or asked[0]["question"],
        topic=cells["topic"],
        child_text=holder("child_answer")["child_answer"],
        subject=cells["subject"],
        page=cells["page"],
        link=cells["link"],
        gesture=cast(Gesture, gesture),
        first_day=first_day,
        last_day=last_day,
    )


def read_page(folder: Path, page: str) -> str:
    path = folder / page.replace("\\", "/")
    try:
        if not path.resolve().is_relative_to(folder.resolve()):
            raise SiteError(path, "lies outside the site folder")
        if path.stat().st_size > MOST_PAGE_BYTES:
            raise SiteError(path, f"larger than the limit of {MOST_PAGE_BYTES // 1000} kB")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise SiteError(path, "not UTF-8 text; a page is a Markdown file") from None
    except (OSError, ValueError) as error:
        raise SiteError(path, getattr(error, "strerror", None) or str(error)) from None
