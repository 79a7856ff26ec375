from tests.kiosk.privacy.fixtures import cache, database  # noqa: F401
