"""How long a pause must be to end the turn."""

import numpy as np

# The language model's probability that the sentence is over, and the pause in frames that then ends the turn.
_FINISHED = np.log([0.003, 0.03, 0.2, 0.7])
_PAUSES = (130, 70, 42, 24)
_LONGEST = 200


def ending_pause(finished: float, longest_pause: int) -> int:
    """In frames. Someone who has already paused for `longest_pause` frames and gone on is given longer."""
    usual = np.interp(np.log(finished + 1e-9), _FINISHED, _PAUSES)
    return int(min(usual + 0.6 * max(longest_pause - 15, 0), _LONGEST))
