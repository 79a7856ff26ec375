"""Wires audition, dialogue and log together: command line, engine, voice and windows."""

import os

# ONNX Runtime's official builds report to their maker unless this is set before they load. Workers inherit it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
