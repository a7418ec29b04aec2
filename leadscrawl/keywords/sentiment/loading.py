"""Choose the sentiment model that the settings name, and load it when it is first needed."""

import hashlib
import re
import threading
from collections.abc import Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from leadscrawl.config.analysis import AnalysisSettings
from leadscrawl.errors import InputError, MissingExtraError
from leadscrawl.keywords.sentiment.statements import Judge, Judgement, Statement
from leadscrawl.records.base import record_id

BUILTIN_FILE = Path(__file__).with_name("builtin.npz")
NEURAL_FILE = Path(__file__).with_name("neural.npz")
SAMPLED_BYTES = 2**20  # of each end of a model's file; reading all of it would take seconds

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*(?:@[\w.-]+)?")
_loading = threading.Lock()


class LazyJudge:
    """Checks the setting at once. `version` changes with the model, without loading it."""

    def __init__(self, settings: AnalysisSettings) -> None:
        self._settings = settings
        identity = _identity(settings.sentiment)
        self.version = record_id(identity, settings.sentiment_languages, settings.sentiment_pairs)

    def judge(self, statements: Sequence[Statement]) -> list[Judgement | None]:
        allowed = self._settings.sentiment_languages
        asked = [s for s in statements if not allowed or s.language in allowed]
        if not asked or self._settings.sentiment == "off":
            return [None] * len(statements)
        if not allowed:
            return self.load().judge(statements)
        answers = dict(zip(asked, self.load().judge(asked), strict=True))
        return [answers.get(statement) for statement in statements]

    def load(self) -> Judge:
        with _loading:
            return _load(self._settings.sentiment, self._settings.sentiment_pairs, self.version)


@lru_cache(maxsize=2)
def _load(model: str, pairs: bool, _version: str) -> Judge:
    from leadscrawl.keywords.sentiment.arrays import read_arrays
    from leadscrawl.keywords.sentiment.builtin import BuiltinJudge

    is_trained = model not in ("builtin", "neural") and Path(model).is_file()
    trained = read_arrays(Path(model)) if is_trained else None
    base = str(trained.get("base")) if trained else model
    try:
        if base == "builtin":
            return BuiltinJudge(read_arrays(BUILTIN_FILE), trained)
        _require_extra()
        from leadscrawl.keywords.sentiment.neural import load_neural

        builtin = BuiltinJudge(read_arrays(BUILTIN_FILE))
        return load_neural(base, read_arrays(NEURAL_FILE), builtin, trained, pairs=pairs)
    except KeyError as error:
        raise InputError(f"The sentiment model {model} lacks {error}. Train it again.") from error


def _identity(model: str) -> object:
    if model == "off":
        return model
    if model == "builtin":
        return _digest(BUILTIN_FILE)
    path = Path(model)
    if model != "neural" and path.is_file():
        return [_digest(file) for file in (path, BUILTIN_FILE, NEURAL_FILE)]
    is_folder = model != "neural" and path.is_dir()
    is_name = _HUB_NAME.fullmatch(model) and path.suffix != ".npz"
    if not (model == "neural" or is_folder or is_name):
        raise InputError(
            f"There is no sentiment model '{model}'. Give builtin, neural, off, a trained model's "
            "file, a model's folder, or its name on the hub, such as owner/model."
        )
    _require_extra()
    files = [file for file in sorted(path.iterdir()) if file.is_file()] if is_folder else []
    return [_digest(file) for file in (BUILTIN_FILE, NEURAL_FILE, *files)], is_folder or model


def _require_extra() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise MissingExtraError("A neural sentiment model", "neural")


def _digest(path: Path) -> str:
    status = path.stat()
    return _content_digest(path.absolute(), status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=64)
def _content_digest(path: Path, size: int, _changed: int) -> str:
    """Of the content, so that machines with copies of one model agree."""
    with path.open("rb") as stream:
        start = stream.read(SAMPLED_BYTES)
        stream.seek(max(len(start), size - SAMPLED_BYTES))
        return f"{size} {hashlib.blake2b(start + stream.read(), digest_size=10).hexdigest()}"
