"""What the kiosk understands and says on every site, and a site's edits to that."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from dialogue.answers import FIELD, FIELDS, MOST_ROWS
from dialogue.tables import read_table
from dialogue.turn import Gesture


@dataclass(frozen=True)
class Phrase:
    text: str  # what the kiosk says, with {fields}
    examples: tuple[str, ...] = ()  # what a visitor says to get it
    gesture: Gesture = "none"


def load_phrases(path: Path, built_in: Mapping[str, Phrase]) -> dict[str, Phrase]:
    """A row's question is one more way to ask; its answer replaces the built-in wording."""
    phrases = dict(built_in)
    for row in read_table(path, ("id", "question", "answer"), MOST_ROWS):
        key = row.required("id").lower()
        if key not in phrases:
            hint = "".join(f"; did you mean {name}?" for name in get_close_matches(key, phrases, n=1))
            raise row.error(f'there is no built-in phrase "{key}"{hint}')
        allowed = {*FIELDS, *FIELD.findall(built_in[key].text)}
        if unknown := sorted(set(FIELD.findall(row["answer"])) - allowed):
            raise row.error(f"{{{unknown[0]}}} cannot be filled in here; use {', '.join(sorted(allowed))}")
        if row["question"] and not built_in[key].examples:
            raise row.error(f'"{key}" is only ever said by the kiosk; leave its question empty')
        phrase = phrases[key]
        examples = (*phrase.examples, row["question"]) if row["question"] else phrase.examples
        phrases[key] = replace(phrase, text=row["answer"] or phrase.text, examples=examples)
    return phrases
