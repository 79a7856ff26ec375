"""The built-in phrases. A site changes any of them in `phrases.csv`."""

from dialogue.phrasebook import Phrase

PHRASES: dict[str, Phrase] = {}
