"""A short sketch of a body, alike for syndicated copies.

It holds the smallest hashes of the body's runs of five words. Two texts share about as many of
those as they share of all their runs.
"""

import heapq
from hashlib import blake2b

from leadscrawl.text import words

SHINGLE_WORDS = 5
SKETCH_SIZE = 40
MIN_WORDS = 50  # shorter notices are alike without being copies
MAX_CHARACTERS = 30_000  # enough to know a story by
SHARED_SHARE = 0.6  # of the shorter text, which leaves room for another intro and footer
MIN_SHARED = 10  # hashes; a quoted paragraph in a long article has fewer
_HASH_BYTES = 6


def fingerprint(body: str) -> str | None:
    found = words(body[:MAX_CHARACTERS])
    if len(found) < MIN_WORDS:
        return None
    shingles = {
        " ".join(found[i : i + SHINGLE_WORDS]) for i in range(len(found) - SHINGLE_WORDS + 1)
    }
    digests = (
        blake2b(s.encode(errors="replace"), digest_size=_HASH_BYTES).digest() for s in shingles
    )
    return b"".join(heapq.nsmallest(SKETCH_SIZE, digests)).hex()


def hashes(sketch: str) -> list[str]:
    """In rising order."""
    width = 2 * _HASH_BYTES
    return [sketch[start : start + width] for start in range(0, len(sketch), width)]


def are_copies(one: str, other: str) -> bool:
    first, second = hashes(one), hashes(other)
    limit = min(first[-1], second[-1])  # above it, only one of the sketches says anything
    seen = [{value for value in sketch if value <= limit} for sketch in (first, second)]
    shared = len(seen[0] & seen[1])
    return shared >= MIN_SHARED and shared >= SHARED_SHARE * min(map(len, seen))
