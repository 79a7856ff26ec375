from typing import get_args

import pytest
from PySide6.QtGui import QColor, QImage

from dialogue.settings import Colours
from dialogue.turn import Gesture
from kiosk.events import Activity
from kiosk.window.agent import Agent, Puppet
from kiosk.window.motion import FRAME, Motion, Pose
from kiosk.window.theme import Theme


def pose_after_a_moment(gesture="none", **state):
    motion = Motion(0.0)
    vars(motion).update(state)
    motion.perform(gesture, 0.0)
    for frame in range(25):
        motion.advance(frame * FRAME)
    return motion.pose


def places(puppet, pose):
    return {part: move.mapRect(bounds) for part, bounds, move in puppet.placements(pose)}


@pytest.fixture
def puppet(qapp, tmp_path):
    return Puppet(Theme(Colours()), tmp_path, None)


def test_every_state_and_gesture_looks_different():
    poses = [pose_after_a_moment(activity=activity) for activity in get_args(Activity.__value__)]
    poses += [pose_after_a_moment(gesture) for gesture in get_args(Gesture.__value__) if gesture != "none"]
    assert len(set(poses)) == len(poses)


@pytest.mark.parametrize(("azimuth", "side"), [(40, 1), (-40, -1), (320, -1), (150, 1)])
def test_a_positive_azimuth_turns_the_face_to_the_viewers_right(puppet, azimuth, side):
    ahead = places(puppet, pose_after_a_moment(activity="speaking"))["face"]
    turned = places(puppet, pose_after_a_moment(activity="speaking", azimuth=azimuth))["face"]
    assert side * (turned.center().x() - ahead.center().x()) > 20


def test_the_lips_follow_the_sound(puppet):
    silent, soft, loud = (places(puppet, pose_after_a_moment(activity="speaking", mouth=m)) for m in (0, 0.3, 1))
    assert "mouth-open" not in silent
    assert loud["mouth-open"].height() > 1.5 * soft["mouth-open"].height()
    assert "mouth-open" not in places(puppet, pose_after_a_moment(activity="idle", mouth=1))


def test_an_idle_agent_blinks_and_waves_but_mostly_sleeps():
    motion, now, poses = Motion(0.0), 0.0, []
    while now < 300:
        now += motion.advance(now) + 0.001
        poses.append(motion.pose)
    assert any(pose.eyes_shut for pose in poses)
    assert any(pose.right_arm > 0.5 for pose in poses)
    assert len(poses) < 300 / FRAME / 4


def colours_shown(qtbot, puppet):
    agent = Agent(puppet, Motion(0.0))
    qtbot.addWidget(agent)
    agent.resize(160, 150)
    image = agent.grab().toImage()
    return {image.pixelColor(x, y).name() for x in range(160) for y in range(150)}


def test_the_agent_wears_the_sites_colours(qtbot, tmp_path):
    theme = Theme(Colours(primary="#123456", accent="#abcdef"))
    assert {"#123456", "#abcdef"} <= colours_shown(qtbot, Puppet(theme, tmp_path, None))


def test_a_sites_picture_replaces_the_agent(qtbot, tmp_path):
    picture = QImage(40, 40, QImage.Format.Format_RGB32)
    picture.fill(QColor("#ff00ff"))
    picture.save(str(tmp_path / "mascot.png"))
    assert "#ff00ff" in colours_shown(qtbot, Puppet(Theme(Colours()), tmp_path, "mascot.png"))


def test_a_sites_drawing_moves_the_parts_that_it_names(qapp, tmp_path):
    (tmp_path / "owl.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"><rect id="body" y="50" width="50" height="50"/>'
        '<circle id="head" cx="25" cy="25" r="25"/><circle id="eyes" cx="25" cy="20" r="4"/></svg>'
    )
    owl = Puppet(Theme(Colours()), tmp_path, "owl.svg")
    still, turned = places(owl, Pose()), places(owl, Pose(turn=1, mouth=1, eyes_shut=1))
    assert set(turned) == {"body", "head", "eyes"}
    assert turned["body"] == still["body"]
    assert turned["eyes"].x() > still["eyes"].x()


def test_unreadable_artwork_leaves_our_own_agent(puppet, tmp_path):
    (tmp_path / "broken.svg").write_text("<svg")
    assert places(Puppet(Theme(Colours()), tmp_path, "broken.svg"), Pose()) == places(puppet, Pose())
