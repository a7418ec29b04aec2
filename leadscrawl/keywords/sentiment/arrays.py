"""Model files: plain arrays in numpy's .npz format, stamped with a format version."""

import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from leadscrawl.config.output_files import output_file
from leadscrawl.errors import InputError

FORMAT_VERSION = 2  # the heads in files of format 1 stand on the encoder as it was trained on news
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
    if not 1 <= stamped <= FORMAT_VERSION:
        raise InputError(
            f"{path} has format {stamped}, and this leadscrawl reads up to {FORMAT_VERSION}. "
            "Train it again."
        )
    return arrays


def write_arrays(path: Path, arrays: Arrays, inputs: Sequence[Path] = ()) -> None:
    """An earlier model at the path stays whole if writing fails. `inputs` are never replaced."""
    with output_file(path, inputs=inputs) as stream:
        np.savez_compressed(stream, **{**arrays, "format": FORMAT_VERSION})


def packed(lines: list[str]) -> Any:
    """Strings as one array of UTF-8, a fraction of the size of numpy's own."""
    return np.frombuffer("\n".join(lines).encode(), dtype=np.uint8)


def unpacked(array: Any) -> list[str]:
    return bytes(array).decode().split("\n")


def softmax(logits: Any) -> Any:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)
