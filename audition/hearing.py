"""All that is needed to hear one site's visitors, and what it makes of a finished input."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from audition.expectation import Expectation
from audition.heard import Hypothesis
from audition.mft.decoder import Decoder, Sentence
from audition.mft.first_pass import FirstPass
from audition.mft.grammar import START
from audition.mft.lexicon import Lexicon
from audition.mft.search_space import SearchSpace
from audition.mft.token_passing import Lookaheads
from audition.models import Models
from audition.neural.fetch import DEFAULT_MODEL
from audition.neural.loading import load_second_pass
from audition.recognition import Recognizer, Utterance, first_pass_hypotheses
from audition.sound_judge import RejectorFeatures, SoundJudge
from audition.units import Frames

if TYPE_CHECKING:
    from audition.neural.second_pass import SecondPass

_SURE_SENTENCE = 4  # words


@dataclass(frozen=True)
class Choices:
    recognizer: Recognizer = "auto"
    second_pass: str = DEFAULT_MODEL  # a name on Hugging Face, or a folder
    rejector: RejectorFeatures = "auto"


class Hearing:
    def __init__(
        self,
        models: Models,
        expectation: Expectation,
        cache: Path,
        choices: Choices,
        report: Callable[[str], None],
    ) -> None:
        """`report` is told if the second pass cannot be had."""
        self.models, self._choices = models, choices
        models.prepare(cache)
        lexicon, tying = Lexicon(cache, expectation.pronunciations.items()), models.mixtures.tying
        self._space, self._lookaheads = SearchSpace(expectation, lexicon, tying), Lookaheads.empty()
        neural, model = choices.recognizer == "neural", None
        if choices.recognizer != "mft":
            model = load_second_pass(cache, report, choices.second_pass, required=neural)
        self._second: SecondPass | None = None
        if model:
            from audition.neural import second_pass

            self._second = second_pass.SecondPass(model, self._space, lexicon, tying)
        self.sounds = SoundJudge(models, model, choices.rejector)

    def first_pass(self) -> FirstPass:
        return FirstPass(self.models.scorer(), Decoder(self._space, self._lookaheads))

    def decoded(self, scores: Frames) -> Decoder:
        decoder = Decoder(self._space, self._lookaheads)
        decoder.push(scores)
        return decoder

    def fits_grammar(self, sentences: Sequence[Sentence]) -> bool:
        """Whether the best sentence is a whole order, too long for a laugh or a clatter to pass for."""
        grammar, words = self._space.grammar, sentences[0].words
        return len(words) >= _SURE_SENTENCE and grammar.ending(grammar.after(START, words)) > -math.inf

    def recognise(self, utterance: Utterance) -> tuple[Hypothesis, ...]:
        if self._second is None:
            return first_pass_hypotheses(utterance.sentences, utterance.expected)
        return self._second.hypotheses(utterance, alone=self._choices.recognizer == "neural")
