"""Accuracy and processor time on recorded orders, each stack on the same scenes."""

import tempfile
from dataclasses import replace

import numpy as np

from benchmarks.hearing import coffee_shop, order_scenes
from benchmarks.peers.environment import stack_program
from benchmarks.scenes import RATE, children_cpu, kiosk, report, score_orders

CONDITIONS = ("clean", "kitchen_6", "cafe_6")


def _side_by_side(suite, studio, stacks):
    """`cpu` is seconds per second of audio with the start included; `start_cpu_s` is that start, on 1 s of silence."""
    scenes = {condition: order_scenes(studio, condition) for condition in CONDITIONS}
    silence = studio.save("silence", np.zeros(RATE))
    for name in stacks:
        own = studio if name == "ours" else replace(studio, program=stack_program(name))
        site = ("--site", coffee_shop(studio))
        for _ in range(2):  # the first fills the caches
            began, data = children_cpu(), tempfile.mkdtemp(dir=studio.work)
            kiosk("replay", "--data", data, "--recognizer", own.recognizer, *site, silence, program=own.program)
        report(f"{suite}.{name}.start_cpu_s", children_cpu() - began)
        for condition, (rows, files) in scenes.items():
            figure = f"{suite}.{name}.{condition}"
            score_orders(figure, rows, own.replay(figure, files, *site))


def orders(studio, stacks):
    """Orders right and processor time, clean and at 6 dB SNR, against the Whisper and Moonshine stacks."""
    _side_by_side("orders", studio, [name for name in ("ours", "whisper", "moonshine") if name in stacks])


def first_pass(studio, stacks):
    """The same for `--recognizer mft`, against pocketsphinx."""
    chosen = [name for name in ("ours", "sphinx") if name in stacks]
    _side_by_side("first_pass", replace(studio, recognizer="mft"), chosen)
