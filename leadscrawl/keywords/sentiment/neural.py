"""The neural model, and users' own classifiers. Needs the `neural` extra."""

import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from leadscrawl.errors import InputError
from leadscrawl.keywords.sentiment.arrays import Arrays, softmax, unpacked
from leadscrawl.keywords.sentiment.builtin import BuiltinJudge
from leadscrawl.keywords.sentiment.encoder import MAX_TOKENS, encode
from leadscrawl.keywords.sentiment.opinions import Opinions
from leadscrawl.keywords.sentiment.statements import POLARITIES, Judge, Judgement, Statement

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The languages that the default encoder was aligned on.
# fmt: off
LANGUAGES = frozenset({
    "ar", "bg", "ca", "cs", "da", "de", "el", "en", "es", "et", "fa", "fi", "fr", "gl", "gu", "he",
    "hi", "hr", "hu", "hy", "id", "it", "ja", "ka", "ko", "ku", "lt", "lv", "mk", "mn", "mr", "ms",
    "my", "nb", "nl", "no", "pl", "pt", "ro", "ru", "sk", "sl", "sq", "sr", "sv", "th", "tr", "uk",
    "ur", "vi", "zh",
})
# fmt: on
BATCH = 24
BRANDS = "brands."  # begins the names of the second set of updates
BUILTIN_SHARE = 0.4  # its rules keep two brands in one sentence apart better than the encoder
NEUTRAL_SHIFT = 0.4  # both lean to neutral, and adding them up would count that twice
CLAUSE_WEIGHT = 0.3  # of the greatest, from which a classifier without targets is shown a word

# By the number of a classifier's labels, where they are only numbered or count stars.
_SCALES = {2: (0, 2), 3: (0, 1, 2), 5: (0, 0, 1, 2, 2)}


class EncoderJudge:
    """An encoder with a linear head, and a second opinion from the built-in model."""

    def __init__(
        self, name: str, shipped: Arrays, builtin: BuiltinJudge, trained: Arrays | None = None
    ) -> None:
        self._name, self._builtin = name, builtin
        self._is_blended = not trained  # a user's labels have the last word
        self._tokenizer = _pretrained(transformers.AutoTokenizer, name)
        network = _pretrained(transformers.AutoModel, name, attn_implementation="eager")
        is_default = add_updates(
            network, shipped, news_only=bool(trained and trained["format"] == 1)
        )
        self._network = network.to(_number_type())
        self._lock = threading.Lock()  # a tokenizer cannot be shared between threads
        head = trained or (shipped if is_default else None)
        self._head = (head["head"], head["head_bias"]) if head else None
        taught = unpacked(trained["languages"]) if trained else []
        self._languages = {*taught, *(LANGUAGES if is_default else ())}

    def vectors(self, statements: Sequence[Statement]) -> Any:
        with self._lock:
            return _batched(lambda s: encode(self._tokenizer, self._network, s), statements)

    def judge(self, statements: Sequence[Statement]) -> list[Judgement | None]:
        if self._head is None:
            raise InputError(
                f"{self._name} is an encoder without a sentiment classifier. Train one on it: "
                f"leadscrawl sentiment FILE --model {self._name} --train model.npz"
            )
        weights, bias = self._head
        known = [statement for statement in statements if statement.language in self._languages]
        if not known:
            return [None] * len(statements)
        logits = self.vectors(known) @ weights + bias
        if self._is_blended:
            logits += BUILTIN_SHARE * np.array([self._builtin.logits(each) for each in known])
            logits[:, POLARITIES.index("neutral")] -= NEUTRAL_SHIFT
        answers = dict(zip(known, map(Judgement.of, softmax(logits)), strict=True))
        return [answers.get(statement) for statement in statements]


class ClassifierJudge:
    """A user's sequence classifier, given the target's clause, or the sentence and the target."""

    def __init__(self, name: str, *, pairs: bool) -> None:
        self._tokenizer = _pretrained(transformers.AutoTokenizer, name)
        self._network = _pretrained(transformers.AutoModelForSequenceClassification, name).float()
        labels = [label for _, label in sorted(self._network.config.id2label.items())]
        self._polarities = np.eye(len(POLARITIES))[_polarities(name, labels)]
        self._pairs = pairs
        self._lock = threading.Lock()

    def judge(self, statements: Sequence[Statement]) -> list[Judgement | None]:
        with self._lock:
            logits = _batched(self._logits, statements)
        return [Judgement.of(row) for row in softmax(logits) @ self._polarities]

    def _logits(self, statements: Sequence[Statement]) -> Any:
        if self._pairs:
            trimmed = [statement.trimmed() for statement in statements]
            targets = [s.text[slice(*s.target)] if s.target else "" for s in trimmed]
            texts = [[s.text for s in trimmed], targets]
        else:
            texts = [[_clause(statement) for statement in statements]]
        batch = self._tokenizer(
            *texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
        )
        return self._network(**batch).logits


def load_neural(
    model: str, shipped: Arrays, builtin: BuiltinJudge, trained: Arrays | None, *, pairs: bool
) -> Judge:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = DEFAULT_ENCODER if model == "neural" else model
    architectures = _pretrained(transformers.AutoConfig, name).architectures or []
    if any(architecture.endswith("ForSequenceClassification") for architecture in architectures):
        return ClassifierJudge(name, pairs=pairs)
    return EncoderJudge(name, shipped, builtin, trained)


def fingerprint(network: Any) -> Any:
    """A few of its weights, which tell the default encoder from others of its shape."""
    return network.get_input_embeddings().weight[:4, :8].detach().float().numpy().ravel()


def _pretrained(kind: Any, name: str, **options: Any) -> Any:
    source, _, revision = (name, "", "") if Path(name).is_dir() else name.partition("@")
    try:
        return kind.from_pretrained(
            source, revision=revision or "main", trust_remote_code=False, **options
        )
    except Exception as error:  # the hub, the file formats and the models each have their own
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"The sentiment model {name} cannot be loaded: {reason} "
            "Check its name and the connection to the hub, or give its folder."
        ) from error


def add_updates(network: Any, shipped: Arrays, *, news_only: bool = False) -> bool:
    """Add the shipped low-rank updates, if this is the encoder that they were trained on.

    One set was trained on news, and then another on brands.
    """
    if not np.allclose(fingerprint(network), shipped["fingerprint"], atol=0.005):
        return False
    for name, weight in network.named_parameters():
        for key in [name] if news_only else [name, BRANDS + name]:
            if f"{key}.up" in shipped:
                up, down = (torch.tensor(shipped[f"{key}.{side}"]) for side in ("up", "down"))
                weight.data = weight.data + up.float() @ down.float()
    return True


def _number_type() -> Any:
    """A processor with bfloat16 instructions is several times quicker with them."""
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return torch.bfloat16 if capabilities.get("avx512_bf16") else torch.float32


def _batched(run: Callable[[Sequence[Statement]], Any], statements: Sequence[Statement]) -> Any:
    """In batches of like lengths, since padding would double the work."""
    order = np.argsort([len(statement.text) for statement in statements], kind="stable")
    with torch.inference_mode():
        rows = [
            run([statements[index] for index in order[start : start + BATCH]]).numpy()
            for start in range(0, len(order), BATCH)
        ]
    return np.concatenate(rows)[np.argsort(order)]


def _polarities(name: str, labels: Sequence[str]) -> list[int]:
    """The place in `POLARITIES` of each of a classifier's labels."""
    named = [
        next((n for n, p in enumerate(POLARITIES) if p[:3] in label.lower()), -1)
        for label in labels
    ]
    if -1 not in named:
        return named
    if len(labels) in _SCALES and all(re.search(r"\d", label) for label in labels):
        return list(_SCALES[len(labels)])
    raise InputError(
        f"The labels of {name} ({', '.join(labels[:6])}) are no sentiments. "
        "Name them negative, neutral and positive under id2label in its config.json."
    )


def _clause(statement: Statement) -> str:
    """The words around the target that bear on it."""
    opinions = Opinions(statement, statement.language or "")
    if opinions.target is None or not opinions.weights:
        return statement.text
    first, end = opinions.target
    least = CLAUSE_WEIGHT * max(map(abs, opinions.weights))
    while first > 0 and abs(opinions.weights[first - 1]) >= least:
        first -= 1
    while end < len(opinions.weights) and abs(opinions.weights[end]) >= least:
        end += 1
    return opinions.tokens.written(first, end) if first < end else statement.text
