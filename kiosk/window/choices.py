"""The answers to the agent's question, as buttons."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QSizePolicy

from dialogue.turn import Choice
from kiosk.window import english
from kiosk.window.button import Button
from kiosk.window.layout import Slot, grid, holding
from kiosk.window.text import capitalised
from kiosk.window.theme import Theme

_AT_ONCE = 8


class Choices(Slot):
    def __init__(self, theme: Theme, tap: Callable[[str, int], None]) -> None:
        super().__init__()
        self._theme, self._tap = theme, tap

    def offer(self, choices: Sequence[Choice], start: int = 0) -> None:
        theme = self._theme
        shown = choices if len(choices) <= _AT_ONCE else choices[start : start + _AT_ONCE - 1]
        buttons = [
            Button(
                theme,
                capitalised(choice.label),
                partial(self._tap, choice.text, choice.talker),
                kind="highlight",
                size=36,
            )
            for choice in shown
        ]
        if len(shown) < len(choices):
            following = (start + len(shown)) % len(choices)
            buttons.append(Button(theme, english.MORE_CHOICES, partial(self.offer, choices, following), icon="right"))
        for button in buttons:
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.setFixedHeight(theme.px(100 if len(buttons) <= 4 else 80))
        columns = len(buttons) if len(buttons) <= 4 else (len(buttons) + 1) // 2
        self.put(holding(grid(theme.px(12), columns, buttons)) if buttons else None)
