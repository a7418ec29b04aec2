"""Model files: plain arrays in numpy's .npz format, stamped with a format version."""

import os
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from leadscrawl.errors import InputError

FORMAT_VERSION = 1
Arrays = Mapping[str, Any]


def read_arrays(path: Path) -> Arrays:
    try:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        stamped = int(arrays["format"])
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} is no sentiment model. 'leadscrawl sentiment FILE --train' makes one."
        ) from error
    if stamped != FORMAT_VERSION:
        raise InputError(
            f"{path} has format {stamped}, and this leadscrawl reads {FORMAT_VERSION}. "
            "Train it again."
        )
    return arrays


def write_arrays(path: Path, arrays: Arrays) -> None:
    """An earlier model at the path stays whole if writing fails."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with partial.open("wb") as stream:
            np.savez_compressed(stream, format=FORMAT_VERSION, **arrays)
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise InputError(f"{path} cannot be written: {error.strerror}. Check the path.") from error


def packed(lines: list[str]) -> Any:
    """Strings as one array of UTF-8, a fraction of the size of numpy's own."""
    return np.frombuffer("\n".join(lines).encode(), dtype=np.uint8)


def unpacked(array: Any) -> list[str]:
    return bytes(array).decode().split("\n")


def softmax(logits: Any) -> Any:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)
