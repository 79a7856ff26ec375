import numpy as np

from kiosk.sound.messages import Clip
from kiosk.sound.player import Player

TONE = Clip(0.5 * np.sin(2 * np.pi * 440 * np.arange(11025) / 22050).astype(np.float32), 22050)


def run(player, frames):
    device, reference = zip(*(player.next_frame() for _ in range(frames)), strict=True)
    return np.concatenate(device), np.concatenate(reference)


def test_the_reference_is_what_the_device_plays():
    player = Player(48000)
    player.play(7, TONE)
    device, reference = run(player, 50)
    assert player.finished == 0
    np.testing.assert_allclose(device[::3], reference, atol=0.01)
    assert reference.std() > 0.3
    run(player, 1)
    assert player.finished == 7


def test_a_pause_is_quick_does_not_click_and_loses_nothing():
    player = Player(48000)
    player.play(1, TONE)
    before, _ = run(player, 11)
    player.paused = True
    paused, _ = run(player, 30)
    player.paused = False
    after, _ = run(player, 38)
    assert not paused[480:].any()
    assert player.finished == 0
    assert np.abs(np.diff(np.concatenate([before, paused, after]))).max() < 0.035
    run(player, 1)
    assert player.finished == 1


def test_clearing_while_paused_leaves_nothing_to_resume():
    player = Player(44100)
    player.play(1, TONE)
    run(player, 5)
    player.paused = True
    run(player, 2)
    player.clear()
    player.paused = False
    assert not run(player, 60)[0].any()
