"""The voices that `site.toml` can name. Each writes one sentence to one file. They run in the voice's process."""

import json
import re
import wave
from pathlib import Path
from typing import Protocol

from audition.neural.fetch import hub_file
from kiosk.errors import KioskError


class Synthesizer(Protocol):
    def write(self, sentence: str, speed: float, path: Path) -> None: ...


def open_synthesizer(voice: str) -> Synthesizer:
    kind, _, name = voice.partition(":")
    return Piper(name or Piper.DEFAULT) if kind == "piper" else Pyttsx3(name)


class Pyttsx3:
    WORDS_A_MINUTE = 165

    def __init__(self, name: str) -> None:
        import pyttsx3

        try:
            self._engine = pyttsx3.init("espeak")
        except (OSError, RuntimeError) as error:
            raise KioskError(f"pyttsx3 cannot start (on Debian and Ubuntu, install espeak-ng): {error}") from error
        if name:
            self._engine.setProperty("voice", self._identifier(name))

    def write(self, sentence: str, speed: float, path: Path) -> None:
        """Not by `runAndWait`: it cancels eSpeak's thread as it begins, which now and then leaves an empty file."""
        self._engine.setProperty("rate", round(self.WORDS_A_MINUTE * speed))
        self._engine.save_to_file(sentence, str(path))
        self._engine.proxy.startLoop(useDriverLoop=True)  # eSpeak's driver ends it once the file is written

    def _identifier(self, name: str) -> str:
        for voice in self._engine.getProperty("voices"):
            if name.lower() in (str(alias).lower() for alias in (voice.id, voice.name, *voice.languages)):
                return str(voice.id)
        raise KioskError(f'pyttsx3 has no voice "{name}"; `espeak-ng --voices` lists them')


class Piper:
    DEFAULT = "en_US-ljspeech-medium"
    REPOSITORY = "rhasspy/piper-voices"

    def __init__(self, name: str) -> None:
        try:
            from piper import PiperConfig, PiperVoice
        except ImportError as error:
            raise KioskError('Piper is not installed; `pip install ".[piper]"` in the project adds it') from error
        import onnxruntime

        model = Path(name) if name.endswith(".onnx") else self._fetch(name)
        config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the other core is for hearing
        self._voice = PiperVoice(session=onnxruntime.InferenceSession(str(model), options), config=config)

    def write(self, sentence: str, speed: float, path: Path) -> None:
        from piper import SynthesisConfig

        with wave.open(str(path), "wb") as file:
            self._voice.synthesize_wav(sentence, file, SynthesisConfig(length_scale=1 / speed))

    def _fetch(self, name: str) -> Path:
        """From the cache, so that only the first use needs the network."""
        parts = re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)", name)
        if not parts:
            raise KioskError(f'"{name}" is neither a Piper voice, such as {self.DEFAULT}, nor an .onnx file')
        locale, language, speaker, quality = parts.groups()
        for ending in (".onnx.json", ".onnx"):
            path = hub_file(self.REPOSITORY, f"{language}/{locale}/{speaker}/{quality}/{name}{ending}")
        return path
