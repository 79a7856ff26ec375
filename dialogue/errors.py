"""The one error that the dialogue raises for content that a user can mend."""

from pathlib import Path


class SiteError(Exception):
    """Its message is one line that names the file, the row where there is one, and the cause."""

    def __init__(self, path: Path, cause: str, row: int | None = None) -> None:
        super().__init__(located(path, cause, row))
        self.path, self.cause, self.row = path, cause, row


def located(path: Path, cause: str, row: int | None = None) -> str:
    place = f"{path}, row {row}" if row else str(path)
    return " ".join(f"{place}: {cause}".splitlines())
