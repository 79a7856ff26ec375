"""The errors that the log raises for something that a user can mend."""


class LogError(Exception):
    """Its message is one line that names the file and the cause."""


class UnreadableAudioError(LogError):
    """One recording is lost; the log itself is in order."""


class DamagedLogError(LogError):
    """Waiting will not help, but `logs_db.salvage` will."""
