import pytest

from kiosk.errors import KioskError
from kiosk.pin import FIRST_WAIT, FREE_ATTEMPTS, LONGEST_WAIT, Attempts, hash_pin, matches

PIN = "271828"
HASH = hash_pin(PIN)


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr("kiosk.pin.matches", lambda pin, _: pin == PIN)  # scrypt is slow on purpose
    return Clock()


def miss(attempts, times):
    assert not any(attempts.attempt("000000", HASH) for _ in range(times))


def test_the_hash_is_salted_and_fits_only_its_pin():
    assert matches(PIN, HASH)
    assert not matches("271829", HASH)
    assert hash_pin(PIN) != HASH


@pytest.mark.parametrize("pin", ["", "2718", "2" * 6, "123456", "987654", "27 1828", "2718281828459", "٢٧١٨٢٨"])
def test_a_pin_that_is_easily_guessed_or_cannot_be_tapped_is_refused(pin):
    with pytest.raises(KioskError):
        hash_pin(pin)


def test_misses_bring_a_wait_that_doubles_and_that_even_the_right_pin_must_sit_out(tmp_path, clock):
    attempts, waits = Attempts(tmp_path, clock), []
    miss(attempts, FREE_ATTEMPTS - 1)
    for _ in range(8):
        clock.now += attempts.seconds_to_wait()
        miss(attempts, 1)
        waits.append(attempts.seconds_to_wait())
        assert not attempts.attempt(PIN, HASH)
    assert waits == [60, 120, 240, 480, 960, 1920, LONGEST_WAIT, LONGEST_WAIT]
    clock.now += LONGEST_WAIT
    assert attempts.attempt(PIN, HASH)
    miss(attempts, FREE_ATTEMPTS - 1)
    assert attempts.seconds_to_wait() == 0


def test_a_restart_begins_the_wait_again(tmp_path, clock):
    miss(Attempts(tmp_path, clock), FREE_ATTEMPTS)
    clock.now = 3.0
    assert Attempts(tmp_path, clock).seconds_to_wait() == FIRST_WAIT


def test_a_disk_that_takes_nothing_neither_shuts_staff_out_nor_lifts_the_limit(tmp_path, clock):
    attempts = Attempts(tmp_path / "gone", clock)
    assert attempts.attempt(PIN, HASH)
    miss(attempts, FREE_ATTEMPTS)
    assert attempts.seconds_to_wait() == FIRST_WAIT
