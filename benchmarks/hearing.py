"""How well one microphone hears: python -m benchmarks.hearing CORPUS SUITE [-n 100]

Prints one `name value` line a figure. Rates are percentages.
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.scenes import RATE, SPEECH_DB, Studio, at_level, frame_power, pick, rate, report, score_orders
from benchmarks.sounds import sounds, sources
from benchmarks.spoken_questions import questions
from kiosk.learning.metrics import word_errors

NEAR, FAR = "rirs/reverb/medium_near_045.flac", "rirs/reverb/medium_far_045.flac"
CONDITIONS = ["clean"] + [f"{kind}_{snr}" for kind in ("kitchen", "cafe") for snr in range(6, 25, 3)]


def coffee_shop(studio):
    return studio.corpus / "sites/barista"


def order_scenes(studio, condition):
    """The orders' rows, and their files."""
    rng = studio.rng(condition)
    rows, files = pick(rng, studio.table("orders.csv"), studio.count), []
    for number, row in enumerate(rows):
        speech = at_level(studio.audio(row), SPEECH_DB)
        if condition == "clean":
            scene = np.pad(speech, RATE) + 1e-4 * rng.standard_normal(len(speech) + 2 * RATE)
        else:
            kind, snr = condition.split("_")
            scene = np.pad(speech, (2 * RATE, RATE))
            noise = studio.bed(rng, len(scene), 0, kind=kind)
            ratio = frame_power(scene, 2048).max() / frame_power(noise, 2048).max()
            scene += noise * np.sqrt(ratio / 10 ** (int(snr) / 10))
        files.append(studio.save(f"{condition}_{number}", scene))
    return rows, files


def orders(studio, conditions=CONDITIONS):
    """Real orders in noise. The SNR compares the loudest 128 ms of each, as Picovoice's benchmark does."""
    for name in conditions:
        rows, files = order_scenes(studio, name)
        score_orders(name, rows, studio.replay(name, files, "--site", coffee_shop(studio)))


def hall(studio):
    """One long stream of orders, laughs, coughs, noises and other people's talk, to a site with menu and answers."""
    rng = studio.rng("hall")
    talk = [row for row in studio.table("speech.csv", split="test") if row["source"] != "speech-commands"]
    events = [row for row in studio.table("sounds.csv", split="test") if row["label"] != "ambience"]
    pools = {"order": studio.table("orders.csv"), "event": events, "near_talk": talk, "far_talk": talk}
    cues = [(kind, row) for kind in pools for row in pick(rng, pools[kind], studio.count // (1 + ("talk" in kind)))]
    cues, parts, now = pick(rng, cues, len(cues)), [], 3.0
    for kind, row in cues:
        room, level = (FAR, SPEECH_DB - 10) if kind == "far_talk" else (NEAR, SPEECH_DB)
        parts.append((now, studio.in_room(studio.audio(row)[: 10 * RATE], room, level)))
        now += len(parts[-1][1]) / RATE + 3
    site = Path(tempfile.mkdtemp(dir=studio.work))
    for file in (*coffee_shop(studio).iterdir(), studio.corpus / "sites/banking/answers.csv"):
        shutil.copyfile(file, site / file.name)
    [inputs] = studio.replay("hall", [studio.save("hall", studio.mix(rng, parts, SPEECH_DB - 22))], "--site", site)
    rows, heard = {kind: [] for kind in pools}, {kind: [] for kind in pools}
    for (kind, row), (start, signal) in zip(cues, parts, strict=True):
        rows[kind].append(row)
        heard[kind].append([i for i in inputs if i["start"] < start + len(signal) / RATE + 1.5 and i["end"] > start])
    score_orders("hall.order", rows["order"], heard["order"])
    for kind in ("event", "far_talk"):
        rate(f"hall.{kind}.replied", [any(entry["reply"] for entry in h) for h in heard[kind]])
    talk = heard["near_talk"] + heard["far_talk"]
    rate("hall.talk.acted", [any(entry["order"] or entry["answer"] for entry in h) for h in talk])


def transcribe(studio, name, rows, *options):
    """What was made of each recording, over ambience 20 dB down."""
    rng, files = studio.rng(name), []
    for number, row in enumerate(rows):
        scene = studio.mix(rng, [(1.5, at_level(studio.audio(row), SPEECH_DB))], SPEECH_DB - 20)
        files.append(studio.save(f"{name}_{number}", scene))
    return [" ".join(entry["text"] or "" for entry in h).split() for h in studio.replay(name, files, *options)]


def words(studio):
    """A bare yes or no."""
    rows = [row for row in studio.table("speech.csv", split="test") if row["transcript"] in ("yes", "no")]
    rows = pick(studio.rng("words"), rows, studio.count)
    texts = transcribe(studio, "words", rows, "--site", coffee_shop(studio))
    rate("words.right", [text == [row["transcript"]] for text, row in zip(texts, rows, strict=True)])


def wer(studio):
    """Word error rate on read sentences, of the whole way from trigger to text, on the demo site."""
    for source, label in (("librispeech", "adult"), ("speechocean762", "adult"), ("speechocean762", "child")):
        name, rows = f"wer.{source}.{label}", studio.table("speech.csv", split="test", source=source, label=label)
        rows = pick(studio.rng(name), [row for row in rows if len(studio.audio(row)) < 14 * RATE], studio.count)
        truths = [row["transcript"].split() for row in rows]
        report(f"{name}.recordings", len(rows))
        errors = sum(map(word_errors, truths, transcribe(studio, name, rows), strict=True))
        report(name, 100 * errors / sum(map(len, truths)))


def bargein(studio):
    """An overdriven loudspeaker reads two orders, 6 dB louder than a visitor who may talk over the second."""
    array = studio.work / "microphone-and-playback.json"
    array.write_text(json.dumps({"mics": [[0, 0, 0]], "playback_channel": 1}))
    for name in ("echo_only", "talk_over"):
        rng, files = studio.rng(name), []
        rows = pick(rng, studio.table("orders.csv"), studio.count)
        for number, row in enumerate(rows):
            others = pick(rng, [other for other in studio.table("orders.csv") if other != row], 2)
            played = [at_level(studio.audio(other), -20) for other in others]
            feed = np.concatenate(played)
            parts = [(1.04, studio.in_room(np.tanh(2 * feed), "rirs/reverb/medium_near_135.flac", SPEECH_DB + 6, 1))]
            if name == "talk_over":
                parts.append((1.5 + len(played[0]) / RATE, studio.in_room(studio.audio(row), NEAR, SPEECH_DB)))
            microphone = studio.mix(rng, parts, SPEECH_DB - 25)
            playback = np.pad(feed, (RATE, len(microphone) - RATE - len(feed)))
            files.append(studio.save(f"{name}_{number}", np.stack([microphone, playback], 1)))
        heard = studio.replay(name, files, "--site", coffee_shop(studio), "--array", array)
        if name == "talk_over":
            score_orders(name, rows, heard)
        else:
            rate(f"{name}.replied", [any(entry["reply"] for entry in h) for h in heard])


def main():
    suites = {suite.__name__: suite for suite in (orders, sounds, sources, hall, words, wer, bargein, questions)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("suite", choices=suites, help="\n".join(f"{n}: {suite.__doc__}" for n, suite in suites.items()))
    parser.add_argument("-n", type=int, default=100, help="recordings a condition or class")
    parser.add_argument("--only", nargs="+", choices=CONDITIONS, help="conditions of `orders`")
    parser.add_argument("--recognizer", default="auto")
    parser.add_argument("--models", type=Path, help="a model folder to replay with")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="leave the scenes and the kiosk's output in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = options.keep or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        studio = Studio(options.corpus, work, options.n, options.seed, options.recognizer, options.models)
        suites[options.suite](studio, *[options.only] * bool(options.only))


if __name__ == "__main__":
    main()
