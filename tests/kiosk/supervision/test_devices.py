"""Each fault of sound and voice, one after another, on one running kiosk."""

from tests.kiosk.hall import needs_hall

pytestmark = needs_hall


def deaf_but_usable(hall):
    hall.soon(lambda: hall.shown.get("microphone"))
    assert "behind the stairs" in hall.ask("where are the toilets")
    print(file=hall.kiosk.stdin)


def absent_at_power_on(hall):
    deaf_but_usable(hall)
    assert hall.is_fed(), "a restart would not bring the microphone back"
    hall.soon(lambda: hall.told("microphone") and "microphone" in hall.probe("standing"))
    hall.plug("hall")
    hall.hiss()
    hall.hears()
    hall.soon(lambda: hall.told("microphone") == ["began", "ended"] and not hall.probe("standing"))


def both_unplugged_and_back(hall):
    hall.hissing.terminate()  # or the server would move it to the loudspeaker
    hall.unplug("hall")
    deaf_but_usable(hall)
    hall.unplug("speaker")
    hall.soon(lambda: hall.shown.get("loudspeaker"))
    hall.plug("hall")
    hall.hiss()
    hall.hears()
    assert hall.shown["loudspeaker"]
    hall.plug("speaker")
    hall.speaks()


def server_restarted(hall):
    hall.server.kill()
    hall.server.wait()
    deaf_but_usable(hall)
    hall.start_sound()
    hall.hiss()
    hall.hears()


def stream_stuck_at_zero(hall):
    """Only a stream that is opened afresh has sound."""
    source = next(line for line in hall.pactl("list", "short", "sources").splitlines() if "hall" in line).split()[0]
    for stream, its_source, *_ in map(str.split, hall.pactl("list", "short", "source-outputs").splitlines()):
        if its_source == source:
            hall.pactl("set-source-output-mute", stream, "1")
    hall.soon(lambda: hall.shown.get("microphone"))
    hall.hears()
    hall.soon(lambda: any("only silence" in fault for fault in hall.probe("history")))


def device_delivers_nothing(hall):
    hall.pactl("suspend-sink", "hall", "1")
    deaf_but_usable(hall)
    hall.pactl("suspend-sink", "hall", "0")
    hall.hears()


def both_workers_frozen(hall):
    for worker in hall.workers("voice") + hall.workers("sound"):
        worker.suspend()
    hall.speaks()
    hall.hears()
    hall.soon(lambda: any("voice failed" in fault for fault in hall.probe("history")))


def test_the_kiosk_comes_back_from_every_fault_of_sound(hall):
    hall.unplug("hall")
    with (hall.data / "kiosk.toml").open("a") as settings:
        settings.write('microphone = "pulse"\ngain = 10.0\nvolume = 50\nlog_audio = false\n')
    hall.start_subject()
    absent_at_power_on(hall)
    both_unplugged_and_back(hall)
    server_restarted(hall)
    stream_stuck_at_zero(hall)
    device_delivers_nothing(hall)
    both_workers_frozen(hall)
    hall.ask_aloud()
    row = hall.probe("rows")[-1]
    assert row["level"] > -21, "spoken at -26 dB"
    assert (row["audio"], list(hall.data.glob("audio/*/*"))) == (None, [])
    hall.soon(lambda: hall.probe("loudest") > 0.05)
    assert hall.probe("loudest") < 0.15, "a quarter of the voice's peak"
    hall.soon(lambda: len(hall.workers("sound")) == len(hall.workers("voice")) == 1)
