"""The one error that the log raises for something that a user can mend."""


class LogError(Exception):
    """Its message is one line that names the file and the cause."""
