import pytest

from audition.expectation import Expectation
from audition.hearing import Choices, Hearing
from audition.models import load_models
from kiosk.paths import SHIPPED_MODELS, cache

ITEMS = ["coffee", "orange juice", "hot chocolate", "cheese sandwich", "bratwurst"]
CAFE = Expectation(
    arcs=[
        (0, 1, "can i have a", 0.8),
        *((0, 5, word, 0.1) for word in ("yes", "no")),
        *((1, 2, size, 0.25) for size in ("small", "large", "large uh", "")),
        *((2, 3, item, 1 / len(ITEMS)) for item in ITEMS),
        (3, 4, "with", 0.3),
        *((4, 5, extra, 0.5) for extra in ("sugar", "cream")),
    ],
    finals={3: 0.7, 5: 1.0},
    sentences=["where is the library", "when does the pool open"],
)


@pytest.fixture(scope="session")
def hearing_with():
    """A small cafe's hearing, with the shipped models. The second pass is downloaded once."""
    models, built = load_models(SHIPPED_MODELS), {}

    def build(**choices):
        key = Choices(**choices)
        return built.get(key) or built.setdefault(key, Hearing(models, CAFE, cache(), key, pytest.fail))

    return build
