"""The one error that the kiosk itself raises for something that a user can mend."""


class KioskError(Exception):
    """Its message is one line that names the cause."""
