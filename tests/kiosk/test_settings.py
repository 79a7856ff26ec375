import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiosk.errors import KioskError
from kiosk.settings import FILE_NAME, load_settings, save_settings


def test_by_default_nothing_is_deleted_or_sent_and_there_is_no_pin(tmp_path):
    settings = load_settings(tmp_path / "new")
    assert [settings.retention_days, settings.central, settings.alert_webhook, settings.pin_hash] == [None] * 4


@given(st.text(min_size=1, max_size=40), st.floats(-30, 30), st.none() | st.integers(1, 36500))
def test_what_is_saved_is_read_back(tmp_path_factory, name, gain, days):
    data = tmp_path_factory.getbasetemp() / "settings"
    save_settings(data, microphone=name, gain=gain)
    save_settings(data, retention_days=days)
    settings = load_settings(data)
    assert (settings.microphone, settings.gain, settings.retention_days) == (name, gain, days)
    assert [(path.name, path.stat().st_mode & 0o777) for path in data.iterdir()] == [(FILE_NAME, 0o600)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("retention_day = 3", "did you mean retention_days"),
        ("retention_days = 0", "retention_days"),
        ("retention_days = true", "retention_days"),
        ("gain = nan", "gain"),
        ('central = "mysql://me:secret@here"', "postgresql://"),
        ('central = "postgresql://me:secret@here', "end of document"),
        ('pin_hash = "secret"', "kiosk setup"),
    ],
)
def test_a_mistake_is_named_and_gives_no_secret_away(tmp_path, line, cause):
    (tmp_path / FILE_NAME).write_text(line)
    with pytest.raises(KioskError, match=cause) as refusal:
        save_settings(tmp_path, volume=50)
    assert "secret" not in str(refusal.value)
    assert (tmp_path / FILE_NAME).read_text() == line
