from tests.kiosk.fleet.rig import rows
from tests.kiosk.privacy.visits import ago, holding


def test_the_command_erases_one_kiosks_inputs_centrally_and_then_on_that_kiosk(fleet, kiosk):
    north, south = fleet.kiosk("North"), fleet.kiosk("South")
    for member, words in ((north, "zebedee"), (south, "mabel")):
        member.hear(words, logged_at=ago(minutes=5))
        member.sync()
    command = "forget", "--last", "1h", "--yes", "--central", "--data", fleet.office, "--kiosk"
    assert "there are: North, South" in kiosk(*command, "west").stderr
    assert kiosk(*command, "north").stdout.startswith("Erased 1 input")
    assert rows(fleet.central, "inputs", "text") == ["mabel"]
    for member in (north, south):
        member.sync()
    assert holding("zebedee", north.folder) == []
    fleet.assert_agrees(north, south)
