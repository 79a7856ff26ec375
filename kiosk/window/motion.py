"""How the agent moves: from what the kiosk is doing to a pose, as a function of time. No drawing here."""

import math
import random
from dataclasses import dataclass, fields, replace

from dialogue.turn import Gesture
from kiosk.events import Activity

FRAME = 1 / 30
_GESTURE = 2.2  # seconds
_BLINK = 0.16
_EASING = 0.09  # time constant with which limbs follow
_LIP_EASING = 0.025
_SETTLED = 0.02
_FULL_TURN = 50.0  # the azimuth at which the head is turned as far as it goes
_ATTRACT = 25.0  # seconds between waves at an empty hall


@dataclass(frozen=True)
class Pose:
    """All zero at rest, and about 1 at full stretch. Left is the agent's own, so the viewer's right."""

    turn: float = 0.0  # to the left
    tilt: float = 0.0
    nod: float = 0.0  # downwards
    ears: float = 0.0  # pricked
    brows: float = 0.0  # raised
    mouth: float = 0.0
    left_arm: float = 0.0  # half turns, outwards and up
    right_arm: float = 0.0
    hop: float = 0.0
    tail: float = 0.0
    eyes_shut: float = 0.0


ASLEEP = Pose(tilt=-1.0, nod=1.0, ears=-1.0, left_arm=0.03, right_arm=0.03, eyes_shut=1.0)
_STANCES: dict[Activity, Pose] = {
    "idle": Pose(left_arm=0.1, right_arm=0.1),
    "listening": Pose(tilt=0.8, ears=1.0, brows=1.0, left_arm=0.1, right_arm=0.72),
    "thinking": Pose(tilt=-0.7, nod=-0.9, turn=0.5, brows=0.5, left_arm=0.1, right_arm=-0.66),
    "speaking": Pose(ears=0.4, left_arm=0.22, right_arm=0.14),
}


def _gesturing(pose: Pose, gesture: Gesture, elapsed: float) -> Pose:
    beat = math.sin(elapsed * 2 * math.pi * 1.8)
    match gesture:
        case "wave":
            return replace(pose, right_arm=0.62 + 0.13 * beat, tilt=0.5, brows=0.7, tail=beat)
        case "nod":
            return replace(pose, nod=0.4 + beat if elapsed < 1.2 else 0.0)
        case "shrug":
            return replace(pose, left_arm=0.42, right_arm=0.42, tilt=-1.0, ears=-1.0, brows=1.0)
        case "point":
            return replace(pose, left_arm=0.4, turn=0.6, brows=0.6)
        case "left":  # directions are given as the visitor sees them
            return replace(pose, right_arm=0.52, turn=-1.0)
        case "right":
            return replace(pose, left_arm=0.52, turn=1.0)
        case "cheer":
            return replace(pose, left_arm=0.68, right_arm=0.68, hop=abs(beat), tail=beat, ears=1.0, eyes_shut=1.0)
        case "none":
            return pose


class Motion:
    """Set `activity`, `azimuth` and `mouth`, and call `advance` again when it says."""

    def __init__(self, now: float) -> None:
        self.activity: Activity = "idle"
        self.azimuth: float | None = None
        self.mouth = 0.0
        self.attracting = True
        self.pose = _STANCES["idle"]
        self._now = now
        self._gesture: tuple[Gesture, float] = ("none", -math.inf)
        self._glance = 0.0
        self._next_blink, self._next_glance, self._next_wave = now + 2.5, now + 6.0, now + _ATTRACT

    def perform(self, gesture: Gesture, now: float) -> None:
        self._gesture = (gesture, now)

    def advance(self, now: float) -> float:
        """Move the pose on to `now`. Returns the seconds for which it will stay as it is."""
        step, self._now = min(now - self._now, 2 * FRAME), now  # after a rest, a move starts from its beginning
        self._fidget(now)
        goal = self._goal(now)
        self.pose = Pose(*(self._ease(part.name, goal, step) for part in fields(Pose)))
        if self.pose != goal or now - self._gesture[1] < _GESTURE:
            return FRAME
        blink = self._next_blink + (_BLINK if now >= self._next_blink else 0.0)
        return min(blink, self._next_glance, self._next_wave) - now

    def _fidget(self, now: float) -> None:
        if now >= self._next_blink + _BLINK:
            self._next_blink = now + random.uniform(2.0, 5.0)
        if now >= self._next_glance:
            self._glance = 0.0 if self._glance else random.choice((-0.8, 0.8))
            self._next_glance = now + (2.0 if self._glance else random.uniform(7.0, 12.0))
        if now >= self._next_wave:
            self._next_wave = now + _ATTRACT
            if self.attracting:
                self.perform("wave", now)

    def _goal(self, now: float) -> Pose:
        pose = _STANCES[self.activity]
        if self.azimuth is not None and self.activity != "thinking":
            azimuth = (self.azimuth + 180) % 360 - 180
            pose = replace(pose, turn=max(-1.0, min(1.0, azimuth / _FULL_TURN)))
        elif self.attracting and self.activity == "idle":
            pose = replace(pose, turn=self._glance, tail=self._glance)
        if self.activity == "speaking":
            pose = replace(pose, mouth=self.mouth, nod=-0.25 * self.mouth, brows=0.6 * self.mouth)
        gesture, began = self._gesture
        if now - began < _GESTURE:
            pose = _gesturing(pose, gesture, now - began)
        return replace(pose, eyes_shut=1.0) if now >= self._next_blink else pose

    def _ease(self, part: str, goal: Pose, step: float) -> float:
        value: float = getattr(self.pose, part)
        target: float = getattr(goal, part)
        if part == "eyes_shut" or abs(target - value) < _SETTLED:
            return target
        return value + (target - value) * (1 - math.exp(-step / (_LIP_EASING if part == "mouth" else _EASING)))
