from contextlib import ExitStack

import pytest

from tests.kiosk.hall import Hall


@pytest.fixture
def hall(tmp_path):
    with ExitStack() as stack:
        hall = Hall(stack, tmp_path)
        hall.start_sound()
        yield hall
