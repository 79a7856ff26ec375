"""Dataclasses of arrays as `.npz` files, which hold no code."""

import dataclasses
from pathlib import Path
from typing import Any

import numpy as np


def save_arrays(path: Path, arrays: dict[str, Any]) -> None:
    """Whole or not at all."""
    draft = path.with_suffix(".draft.npz")
    np.savez(draft, **arrays)
    draft.replace(path)


def save_record(path: Path, record: Any, halve: bool = False) -> None:
    """`halve` stores floats in 16 bits."""
    arrays = {field.name: np.asarray(getattr(record, field.name)) for field in dataclasses.fields(record)}
    save_arrays(path, {k: v.astype(np.float16) if halve and v.dtype.kind == "f" else v for k, v in arrays.items()})


def load_record[Record](path: Path, kind: type[Record]) -> Record:
    with np.load(path) as stored:
        return kind(**{k: v.astype(np.float32) if v.dtype == np.float16 else v for k, v in stored.items()})
