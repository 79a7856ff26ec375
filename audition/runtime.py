"""ONNX Runtime, as audition uses it."""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import onnxruntime

from audition.units import Floats

_BUILD = 1  # raise when the graph of a product changes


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
        self._matrix, self._exact = np.ascontiguousarray(matrix, np.float32), exact
        self._session: onnxruntime.InferenceSession | None = None

    def __call__(self, rows: Floats) -> Floats:
        self._session = self._session or session(self._graph())
        product: Floats = self._session.run(["y"], {"x": rows.astype(np.float32, copy=False)})[0]
        return product

    def keep_in(self, folder: Path) -> None:
        """Take the graph from this folder, or leave it there: onnx, which builds it, takes half a second to import."""
        if self._session:
            return
        file = folder / f"{_BUILD}-{hashlib.sha256(self._matrix.data).hexdigest()[:32]}.onnx"
        try:
            self._session = session(file)
        except Exception:  # missing or damaged; the library's errors share no narrower base
            self._session = session(graph := self._graph())
            with suppress(OSError):
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir(parents=True)
                file.write_bytes(graph)

    def _graph(self) -> bytes:
        from audition.quantising import parsed, quantised

        model = parsed("product (float[n, k] x) => (float[n, m] y) {y = MatMul(x, matrix)}", {"matrix": self._matrix})
        return bytes((model if self._exact else quantised(model)).SerializeToString())
