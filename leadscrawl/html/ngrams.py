"""langdetect's tables of character n-grams, each read when it is first needed."""

import json
import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

# What an n-gram that a table lacks is worth beside its shorter end. The tables keep only
# frequent n-grams, so a missing one is rare rather than impossible.
BACKOFF = 0.1
UNKNOWN_LETTER = 1e-6


@dataclass(frozen=True, slots=True)
class Ngrams:
    counts: dict[str, int]  # of one to three characters; a space marks the edge of a word
    totals: list[int]  # for each length

    def share(self, gram: str) -> float:
        return self.counts.get(gram, 0) / self.totals[len(gram) - 1]

    def log_likelihood(self, word: str) -> float:
        padded = f" {word} "
        return sum(
            math.log(self._chance(padded[max(end - 3, 0) : end]))
            for end in range(2, len(padded) + 1)
        )

    def _chance(self, gram: str) -> float:
        """Of its last character after the ones before."""
        if len(gram) == 1:
            return BACKOFF if gram == " " else self.share(gram) or UNKNOWN_LETTER
        if count := self.counts.get(gram):
            return count / max(self.counts.get(gram[:-1]) or self.totals[0] / 5, count)
        return BACKOFF * self._chance(gram[1:])


@cache
def ngrams(language: str) -> Ngrams:
    profile = json.loads((files("langdetect") / "profiles" / language).read_bytes())
    return Ngrams(profile["freq"], profile["n_words"])
