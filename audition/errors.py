"""The one error that audition raises for input that a user can mend."""


class AuditionError(Exception):
    """Its message is one line that names the file and the cause."""
