"""`kiosk ask`: the dialogue alone, on typed lines."""

import sys
from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk import paths
from kiosk.commands.chosen_site import SiteOption, chosen_site
from kiosk.commands.options import DEFAULT_DATA, DataOption, JsonOption, existing
from kiosk.errors import KioskError
from kiosk.output import results

if TYPE_CHECKING:
    from dialogue.turn import OrderLine


def ask(
    site: SiteOption = None,
    data: DataOption = DEFAULT_DATA,
    child: Annotated[bool, typer.Option("--child", help="Answer as to a child.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Try a site by typing, one line a turn. An empty line ends the visit. Nothing is logged or ordered."""
    from dialogue.manager import Dialogue
    from dialogue.site import load_site
    from dialogue.turn import PlaceOrder, Words

    loaded, models = load_site(chosen_site(site, data)), paths.models_folder(existing(data))
    if models != paths.SHIPPED_MODELS:  # those have learnt nothing, and the import takes a quarter of a second
        from kiosk.learning.lessons import load_lessons

        loaded = load_lessons(models).taught(loaded)
    with results(as_json) as show:
        dialogue = Dialogue(loaded, paths.cache())
        visit, placed = dialogue.start(), 0
        if sys.stdin.isatty():
            print("Type a question or an order. An empty line starts a new visit; Ctrl-D ends.", file=sys.stderr)
        for text in _lines():
            if not text:
                visit = dialogue.start()
                continue
            visit, reply = dialogue.step(visit, Words(((text, 1.0),), 0.0, datetime.now(), child=child))
            said = reply.text
            if said and any(isinstance(effect, PlaceOrder) for effect in reply.effects):
                placed += 1
                said = said.replace("{number}", str(placed))
            basket = _order(line for basket in reply.baskets for line in basket.lines)
            fields = {"text": text, "answer": reply.answer, "order": _order(reply.order), "basket": basket}
            show({**fields, "asked": reply.asked, "reply": said}, said or "(silence)")


def _lines() -> Iterable[str]:
    for number, line in enumerate(sys.stdin.buffer, 1):
        try:
            yield line.decode("utf-8-sig").strip()
        except UnicodeDecodeError:
            raise KioskError(f"standard input, line {number}: not UTF-8 text") from None


def _order(lines: Iterable[OrderLine]) -> list[dict[str, object]]:
    return [
        {"item": line.item, "quantity": line.quantity, "options": line.options}
        | ({"without": list(line.without)} if line.without else {})
        for line in lines
    ]
