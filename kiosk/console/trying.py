"""The box in which a question is tried on the site as it is saved. Nothing is logged or ordered."""

from datetime import datetime
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from dialogue.turn import Reply, Words
from kiosk.console.desk import Desk
from kiosk.console.widgets import across, button, down, text
from kiosk.errors import KioskError
from kiosk.paths import cache
from kiosk.voice.voice import Voice, sentences

if TYPE_CHECKING:
    from dialogue.manager import Dialogue
    from dialogue.visit import Visit

_VOICE_SECONDS = 30


class TryBox(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._voice: Voice | None = None
        self._trouble = ""
        self._talk: tuple[Dialogue, Visit] | None = None
        self.question = QLineEdit(placeholderText="Type a question or an order, to hear the reply", maxLength=1000)
        self.question.returnPressed.connect(self._ask)
        self._child = QCheckBox("As a child")
        self.reply = text()
        asking = across(
            text("Try it", "section", wrap=False), (self.question, 1), self._child, button("Ask", self._ask)
        )
        self.setLayout(down(asking, self.reply))

    def close_voice(self) -> None:
        if self._voice:
            self._voice.close()

    def _ask(self) -> None:
        if said := self.question.text().strip():
            words = Words(((said, 1.0),), 0.0, datetime.now(), child=self._child.isChecked())
            self.reply.setText("Thinking…")
            self.question.selectAll()
            self._desk.content.run(lambda: self._step(words), self._replied, self.reply.setText)

    def _step(self, words: Words) -> Reply:
        """The talk goes on, as an order needs, until the site changes."""
        dialogue = self._desk.dialogue()
        visit, reply = dialogue.step(
            self._talk[1] if self._talk and self._talk[0] is dialogue else dialogue.start(), words
        )
        self._talk = dialogue, visit
        self._voice = self._voice or Voice(dialogue.site, cache(), self._note_trouble)
        self._voice.use(dialogue.site)
        return reply

    def _note_trouble(self, trouble: str) -> None:
        self._trouble = trouble

    def _replied(self, reply: Reply) -> None:
        source = f"  (the answer “{reply.answer}”)" if reply.answer else ""
        self.reply.setText((reply.text or "The kiosk would stay silent.").replace("{number}", "1")[:500] + source)
        speech = (reply.speech or "").replace("{number}", "1")
        self._desk.sounds.run(lambda: self._speak(speech), failed=self._unheard, topic="play")

    def _speak(self, speech: str) -> None:
        rendering = [self._voice.render(sentence) for sentence in sentences(speech) if self._voice]
        try:
            clips = [clip for future in rendering if (clip := future.result(_VOICE_SECONDS))]
        except TimeoutError:
            raise KioskError("the voice is still loading; ask again in a while") from None
        if clips:
            pause = clips[0].rate // 4
            self._desk.loudspeaker.play(np.concatenate([np.pad(c.signal, (0, pause)) for c in clips]), clips[0].rate)
        elif rendering:
            raise KioskError(self._trouble)

    def _unheard(self, why: str) -> None:
        self._desk.complain(f"The reply cannot be spoken: {why}.")
