"""The peers' recognisers and voices, each on one thread. A recogniser is fed one input's blocks; `text` ends it."""

import io
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import soundfile

RATE = 16000


def downloaded(repository, name):
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(repository, name)
    return cached if isinstance(cached, str) else hf_hub_download(repository, name)


def session(path):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options)


class Buffered:
    heard = ()

    def new_room(self):
        pass

    def feed(self, block):
        self.heard += (block,)

    def text(self):
        signal, self.heard = np.concatenate(self.heard), ()
        return self.transcribe(signal).strip()


class Whisper(Buffered):
    """faster-whisper base in int8, greedy, with the menu as its prompt."""

    FOLDER = "whisper-base"  # beside the environment that this runs in

    def __init__(self, menu):
        from faster_whisper import WhisperModel

        self.model = WhisperModel(str(Path(sys.prefix).with_name(self.FOLDER)), compute_type="int8", cpu_threads=1)
        self.prompt = f"Menu: {', '.join(name for name, _ in menu.names if not re.match(r'some |.* of ', name))}."

    def transcribe(self, signal):
        options = {"language": "en", "beam_size": 1, "temperature": 0, "without_timestamps": True}
        segments, _ = self.model.transcribe(signal, initial_prompt=self.prompt, max_new_tokens=60, **options)
        return "".join(segment.text for segment in segments)


class Moonshine(Buffered):
    """Moonshine base as published, quantised, greedy."""

    REPOSITORY = "onnx-community/moonshine-base-ONNX"
    START, END, HEADS, TOKENS_A_SECOND = 1, 2, 8, 6.5

    def __init__(self, menu):
        from tokenizers import Tokenizer

        self.encoder = session(downloaded(self.REPOSITORY, "onnx/encoder_model_quantized.onnx"))
        self.decoder = session(downloaded(self.REPOSITORY, "onnx/decoder_model_merged_quantized.onnx"))
        self.tokenizer = Tokenizer.from_file(downloaded(self.REPOSITORY, "tokenizer.json"))

    def transcribe(self, signal):
        states = self.encoder.run(None, {"input_values": signal[None]})[0]
        slots = [slot for slot in self.decoder.get_inputs() if "past" in slot.name]
        past, tokens = {s.name: np.zeros((1, self.HEADS, 0, s.shape[3]), np.float32) for s in slots}, [self.START]
        while tokens[-1] != self.END and len(tokens) < 8 + self.TOKENS_A_SECOND * len(signal) / RATE:
            first = len(tokens) == 1
            step = {"input_ids": [tokens[-1:]], "encoder_hidden_states": states, "use_cache_branch": [not first]}
            logits, *present = self.decoder.run(None, step | past)
            past |= {name: value for name, value in zip(past, present, strict=True) if first or "decoder" in name}
            tokens.append(int(logits[0, -1].argmax()))
        return self.tokenizer.decode(tokens)


class Sphinx:
    """pocketsphinx, streaming, under a grammar of the corpus's coffee orders."""

    WORDS = (("americano", "AH M EH R IH K AA N OW"), ("mocha", "M OW K AH"), ("latte", "L AA T EY"))
    ORDER = "<open> (a | an) (<size> | <roast> | <shots>)* <item> [with (<milk> [and <sugar>] | <sugar> [and <milk>])]"

    def __init__(self, menu):
        from pocketsphinx import Decoder

        self.decoder, self.open = Decoder(lm=None, loglevel="FATAL"), False
        for word, phones in self.WORDS:
            if not self.decoder.lookup_word(word):
                self.decoder.add_word(word, phones)
        groups = menu.groups | {"open": menu.openers}
        rules = "".join(f"<{group}> = {' | '.join(names)};\n" for group, names in groups.items())
        self.decoder.add_jsgf_string("menu", f"#JSGF V1.0;\ngrammar menu;\npublic <order> = {self.ORDER};\n{rules}")
        self.decoder.activate_search("menu")
        self.first_mean = self.decoder.get_cmn()

    def new_room(self):
        self.decoder.set_cmn(self.first_mean)

    def feed(self, block):
        if not self.open:
            self.decoder.start_utt()
            self.open = True
        self.decoder.process_raw((block.clip(-1, 1) * 32767).astype("<i2").tobytes())

    def text(self):
        self.decoder.end_utt()
        self.open = False
        return self.decoder.hyp().hypstr if self.decoder.hyp() else ""


class Piper:
    """Speaks each sentence as soon as it is rendered."""

    REPOSITORY, MODEL = "rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"

    def __init__(self):
        from piper import PiperConfig, PiperVoice

        config = PiperConfig.from_dict(json.loads(Path(downloaded(self.REPOSITORY, f"{self.MODEL}.json")).read_bytes()))
        self.voice = PiperVoice(session=session(downloaded(self.REPOSITORY, self.MODEL)), config=config)
        self.rate = config.sample_rate

    def speak(self, text):
        return (chunk.audio_int16_array for chunk in self.voice.synthesize(text))


class ESpeak:
    rate = 22050

    def speak(self, text):
        return [soundfile.read(io.BytesIO(subprocess.check_output(["espeak-ng", "--stdout", text])), dtype="int16")[0]]


STACKS = {"whisper": (Whisper, Piper), "moonshine": (Moonshine, Piper), "sphinx": (Sphinx, ESpeak)}
