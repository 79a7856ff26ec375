"""ONNX Runtime, as audition uses it."""

from pathlib import Path

import numpy as np
import onnxruntime

from audition.units import Floats


def session(model: Path | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the other core has the sound, the voice and the window
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # or one long input keeps 200 MB for good
    options.add_session_config_entry("session.x64quantprecision", "1")  # without VNNI, the quick kernel overflows
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class Product:
    """Multiplies rows by one matrix. numpy would pack the matrix anew for each few rows, which takes longer."""

    def __init__(self, matrix: Floats, exact: bool = False) -> None:
        from audition.quantising import parsed, quantised  # onnx is slow to import

        graph = "product (float[n, k] x) => (float[n, m] y) {y = MatMul(x, matrix)}"
        model = parsed(graph, {"matrix": matrix.astype(np.float32)})
        self._session = session((model if exact else quantised(model)).SerializeToString())

    def __call__(self, rows: Floats) -> Floats:
        product: Floats = self._session.run(["y"], {"x": rows.astype(np.float32, copy=False)})[0]
        return product
