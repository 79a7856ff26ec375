"""The real engine, dialogue and log, between a scripted ear and a loudspeaker that only takes notes."""

from concurrent.futures import Future

import numpy as np

from audition.heard import Heard, Hypothesis, Opened, Sound, Speaking, Verdict
from audition.units import RATE
from dialogue.manager import Dialogue
from dialogue.site import load_site
from kiosk.engine.content import Content
from kiosk.engine.core import Engine, Outlets
from kiosk.microphones import resolve
from kiosk.sound.messages import Clear, Clip, Pause, Play
from kiosk.supervision.faults import Faults
from kiosk.supervision.keeper import Keeper
from logs_db.board import Board
from logs_db.database import Database
from logs_db.records import new_id

MENU = """group,name,price
item,latte,3.10
item,muffin,2.00
item,sandwich,4.50
size,small,0
size,large,0.50
"""
ANSWERS = """id,question,answer
toilets,Where are the toilets?,The toilets are behind the stairs.
toilets,Where is the bathroom?,
library,When does the library open?,The library opens at nine.
"""


def write_site(folder, settings=""):
    folder.mkdir(exist_ok=True)
    (folder / "site.toml").write_text(f'name = "Test Hall"\nlanguage = "en"\nsentence_encoder = "none"\n{settings}')
    (folder / "menu.csv").write_text(MENU)
    (folder / "answers.csv").write_text(ANSWERS)
    return folder


def content_of(folder):
    site = load_site(folder)
    return Content(site, Dialogue(site, folder.parent / "cache"), hearing=None, model_version="scripted")


class ScriptedEar:
    def __init__(self):
        self.coming, self.expected, self.playback = [], (), None

    def push(self, microphones, playback):
        events, self.coming, self.playback = self.coming, [], playback
        return events

    def expect(self, phrases):
        self.expected = tuple(phrases)

    def use(self, hearing):
        pass

    def hold(self, held):
        pass


class NotingLoudspeaker:
    def __init__(self):
        self.rendered, self.prepared, self.queued, self.paused = [], [], [], False

    def render(self, speech, speed):
        """The clip's length tells which speech it is, and its height the volume."""
        self.rendered.append((speech, speed))
        clip = Future()
        clip.set_result(Clip(np.ones(len(self.rendered)), RATE))
        return [clip] if speech else []

    def prepare(self, speech, speed):
        self.prepared.append(speech)

    def send(self, command):
        match command:
            case Play():
                self.queued.append(command)
            case Pause(paused):
                self.paused = paused
            case Clear():
                self.queued.clear()

    @property
    def saying(self):
        """Speech, speed and volume of what can be heard now."""
        if self.paused or not self.queued:
            return None
        signal = self.queued[0].clip.signal
        return (*self.rendered[len(signal) - 1], signal.max())


class Rig:
    def __init__(self, folder, monkeypatch, settings="", origin="live"):
        self.ear, self.speaker = ScriptedEar(), NotingLoudspeaker()
        monkeypatch.setattr("kiosk.engine.core.Ear", lambda *_: self.ear)
        self.site = write_site(folder / "site", settings)
        self.database = Database(folder / "data")
        self.board = Board(self.database)
        self.faults = Faults(self.database.kiosk_id, [], lambda _: None)
        self.keeper = Keeper(self.database, True, self.faults, lambda _: None)
        self.events, self.rows, self.errors = [], [], []
        content = content_of(self.site)
        microphones = resolve(None, content.site)
        self.channels = microphones.channel_count
        outlets = Outlets(self.keeper, self.speaker, self.events.append, self.rows.append, self.errors.append)
        self.engine = Engine(content, microphones.stream(origin, None, folder), outlets)
        self.wait(1)

    def wait(self, seconds):
        for _ in range(round(4 * seconds)):
            self.push()

    def push(self, *events):
        """A quarter of a second, in which each sample holds its own time."""
        self.ear.coming += events
        times = np.arange(self.engine.clock, self.engine.clock + RATE // 4) % 2**22 / 2**23
        self.engine.hear(np.repeat(times[:, None], self.channels, 1).astype(np.float32), np.zeros(len(times)))
        self.engine.settle()

    def begin(self, talker=0):
        self.push(Opened(talker, self.engine.clock), Speaking(talker, self.engine.clock))

    def end(self, text, talker=0, **fields):
        """Returns the row that was logged for it."""
        self.push(self.heard(text, talker, **fields))
        return self.rows[-1]

    def heard(self, text, talker=0, rejection=None, sound=Sound.ADULT, **fields):
        start = self.engine.clock - RATE // 2
        verdict = Verdict(sound, {sound: -1.0}, 2.0, rejection is None)
        hypotheses = (Hypothesis(text, 0.99, "both"),) if text else ()
        span = {"start": start, "end": start + RATE // 2, "audio": np.zeros(RATE // 2), "audio_start": start}
        judged = {"verdict": verdict, "hypotheses": hypotheses, "rejection": rejection, "level": -26.0}
        return Heard(id=new_id(), talker=talker, **span | judged | fields)

    def say(self, text, talker=0, **fields):
        self.begin(talker)
        return self.end(text, talker, **fields)

    def hear_out(self):
        """Let the loudspeaker finish. Returns what it said."""
        said = []
        while saying := self.speaker.saying:
            said.append(saying[0])
            self.engine.mouth.played_up_to(self.speaker.queued.pop(0).number)
            self.push()
        return said

    def shown(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def basket(self, talker=0):
        """Asks for it, so that it is the dialogue's and not the screen's."""
        self.engine.enter("what is my order", "typed", talker)
        self.engine.settle()
        baskets = [event.reply.baskets for event in self.events if hasattr(event, "reply")][-1]
        lines = [line for basket in baskets if basket.talker == talker for line in basket.lines]
        return [" ".join([str(line.quantity), *line.options.values(), line.item]) for line in lines]
