"""Loads the second pass once a process, or says why the kiosk does without."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from audition.errors import AuditionError
from audition.neural.fetch import DEFAULT_MODEL

if TYPE_CHECKING:
    from audition.neural.moonshine import Moonshine


def load_second_pass(
    cache_folder: Path, report: Callable[[str], None], name: str = DEFAULT_MODEL, required: bool = False
) -> Moonshine | None:
    """A model that someone has named is always required."""
    model = _attempt(name, cache_folder)
    if not isinstance(model, AuditionError):
        return model
    if required or name != DEFAULT_MODEL:
        raise model
    report(f"Going on without the second pass, which is less accurate: {model}")
    return None


@cache
def _attempt(name: str, cache_folder: Path) -> Moonshine | AuditionError:
    """A failure is remembered too, so that an edit of the site does not wait for the network again."""
    from audition.neural.moonshine import Moonshine

    try:
        return Moonshine(name, cache_folder)
    except AuditionError as error:
        return error
