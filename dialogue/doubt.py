"""Weighs the orders that a recogniser's alternatives stand for, and words the question between the best two."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dialogue.basket import Edit, Editor, Line, Lines, describe
from dialogue.english import wording
from dialogue.english.text import normalise, number_words, plural
from dialogue.requests import Parse
from dialogue.script import Script
from dialogue.visit import Candidate, Pending

DOUBT = 0.2  # a runner-up with more than this share of the probability is asked about
# How much rarer these are in what people say than in what a recogniser mishears.
_CONFLICTED = 0.05
_OFF_MENU = 0.1
_AWKWARD = 0.3


@dataclass(frozen=True)
class Reading:
    text: str
    parse: Parse
    edit: Edit
    share: float = 0.0


def rank_readings(editor: Editor, lines: Lines, parses: Sequence[tuple[str, Parse, float]]) -> list[Reading]:
    """One reading for each meaning, likeliest first; their shares sum to 1."""
    weights: defaultdict[object, float] = defaultdict(float)
    spokesman: dict[object, tuple[float, Reading]] = {}
    for text, parse, probability in parses:
        edits = [editor.apply(lines, parse.requests)]
        if edits[0].conflicted:
            edits.append(replace(editor, keep_first=True).apply(lines, parse.requests))
        for edit in edits:
            weight = probability * _plausibility(parse, edit) / len(edits)
            meaning = (edit.lines, edit.unsettled, parse.nearest)
            weights[meaning] += weight
            if meaning not in spokesman or weight > spokesman[meaning][0]:
                spokesman[meaning] = (weight, Reading(text, parse, edit))
    whole = sum(weights.values())
    readings = [replace(spokesman[meaning][1], share=weight / whole) for meaning, weight in weights.items()]
    return sorted(readings, key=lambda reading: -reading.share)


def _plausibility(parse: Parse, edit: Edit) -> float:
    odd = parse.awkward or bool(edit.misfits) or edit.absent
    return (_CONFLICTED if edit.conflicted else 1) * (_OFF_MENU if parse.off_menu else 1) * (_AWKWARD if odd else 1)


def candidate(label: str, edit: Edit, *names: str) -> Candidate:
    return Candidate(wording.capitalised(label), frozenset(normalise(" ".join((label, *names))).split()), edit)


def question_between(script: Script, best: Edit, other: Edit) -> Pending:
    """As short as it can be: only the slot in which they differ."""
    withdrawn = Candidate(wording.NO, edit=Edit(best.before, best.before))
    mine, theirs = _differences(best.lines, other.lines)
    if len(mine) == len(theirs) == 1:
        labels = wording.contrast(mine[0], theirs[0])
        choices = tuple(
            candidate(label, edit, name, plural(name))
            for label, edit, name in zip(labels, (best, other), (*mine, *theirs), strict=True)
        )
        return Pending("choose", wording.question(wording.one_of(labels)), choices, on_no=withdrawn)
    if len(mine) + len(theirs) == 1:
        label, having, lacking = (mine[0], best, other) if mine else (theirs[0], other, best)
        yes = candidate(label, having)
        return Pending("choose", script.say("did_you_say", choices=label), (yes,), yes, candidate(wording.NO, lacking))
    return question_about(script, best)


def question_about(script: Script, edit: Edit) -> Pending:
    said = describe(edit.touched_lines) or wording.removal(describe(edit.removed))
    withdrawn = Candidate(wording.NO, edit=Edit(edit.before, edit.before))
    return Pending("choose", script.say("did_you_say", choices=said), (), Candidate(wording.YES, edit=edit), withdrawn)


def _differences(first: Lines, second: Lines) -> tuple[list[str], list[str]]:
    mine, theirs = [line for line in first if line not in second], [line for line in second if line not in first]
    if len(mine) == len(theirs) == 1:
        a, b = _slots(mine[0]), _slots(theirs[0])
        return [slot for slot in a if slot not in b], [slot for slot in b if slot not in a]
    return [line.describe() for line in mine], [line.describe() for line in theirs]


def _slots(line: Line) -> list[str]:
    left_out = map(wording.left_out, line.without)
    return [number_words(line.quantity), line.item.name, *(option.name for option in line.spoken), *left_out]
