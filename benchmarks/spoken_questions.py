"""Questions to the demo site in Piper's synthetic voices, which nothing was trained on. Needs the `piper` extra."""

from pathlib import Path

import numpy as np
import soxr

from benchmarks.scenes import RATE, SPEECH_DB, kiosk, rate, read_table

VOICES = ("en_US/ljspeech/medium", "en_US/john/medium", "en_GB/cori/high")
ROOM = "rirs/reverb/medium_near_045.flac"


def load_voice(name):
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    path = f"en/{name}/{name.replace('/', '-')}.onnx"
    return PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", file) for file in (path, f"{path}.json")))


def speak(voice, text):
    audio = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(text)])
    return soxr.resample(audio, voice.config.sample_rate, RATE)


def spoken(studio, name, texts):
    """What the demo site made of each text in each voice, at 0.5 m in a measured room over ambience 20 dB down."""
    rng, files = studio.rng(name), []
    for voice_number, voice in enumerate(map(load_voice, VOICES)):
        for number, text in enumerate(texts):
            file = studio.work / f"{name}_{voice_number}_{number}.wav"
            if not file.exists():
                signal = studio.in_room(speak(voice, text), ROOM, SPEECH_DB)
                studio.save(file.stem, studio.mix(rng, [(1.5, signal)], SPEECH_DB - 20))
            files.append(str(file))
    return studio.replay(name, files)


def questions(studio):
    """Spoken questions and freely phrased orders, against the same ones typed."""
    rows = read_table(Path(__file__).with_name("demo_questions.csv"))
    texts = [row["text"] for row in rows]
    typed = kiosk("ask", stdin="\n\n".join(texts) + "\n")
    flags = {"covered": [], "uncovered": [], "order": []}
    for row, reply, heard in zip(rows * len(VOICES), typed * len(VOICES), spoken(studio, "demo", texts), strict=True):
        answers = [entry["answer"] for entry in heard if entry["answer"]]
        order = [line for entry in heard for line in entry["order"]]
        replied = any(entry["reply"] for entry in heard)
        if row["kind"] == "uncovered":
            flags["uncovered"].append(replied and not answers and not order)
        else:
            same = answers == [reply["answer"]] * bool(reply["answer"]) and order == reply["order"]
            flags[row["kind"]].append(replied and same)
    rate("questions.same_answer", flags["covered"])
    rate("questions.declined", flags["uncovered"])
    rate("free_orders.same_order", flags["order"])
    rate(
        "questions.answered_when_typed",
        [bool(t["answer"]) for r, t in zip(rows, typed, strict=True) if r["kind"] == "covered"],
    )
    rate(
        "free_orders.taken_when_typed",
        [bool(t["order"]) for r, t in zip(rows, typed, strict=True) if r["kind"] == "order"],
    )
