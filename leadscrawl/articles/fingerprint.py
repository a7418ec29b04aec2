"""A short sketch of a body, alike for syndicated copies.

It holds the smallest hashes of the body's runs of five words. Two texts share about as many of
those as they share of all their runs.
"""

from hashlib import blake2b
from zlib import crc32

from leadscrawl.text import words

SHINGLE_WORDS = 5
SKETCH_SIZE = 40
MIN_WORDS = 50  # shorter notices are alike without being copies
MAX_CHARACTERS = 15_000  # enough to know a story by
SHARED_SHARE = 0.6  # of the shorter text, which leaves room for another intro and footer
MIN_SHARED = 10  # hashes; a quoted paragraph in a long article has fewer
_EXTRA_BYTES = 2
_WIDTH = 8 + 2 * _EXTRA_BYTES  # hexadecimal digits of one hash


def fingerprint(body: str) -> str | None:
    found = " ".join(words(body[:MAX_CHARACTERS])).encode(errors="replace").split()
    if len(found) < MIN_WORDS:
        return None
    shingles = map(b" ".join, zip(*(found[i:] for i in range(SHINGLE_WORDS)), strict=False))
    by_hash = {crc32(shingle): shingle for shingle in shingles}
    # A quick hash picks the runs, and a second one keeps apart those of millions of articles.
    return "".join(
        f"{value:08x}{blake2b(by_hash[value], digest_size=_EXTRA_BYTES).hexdigest()}"
        for value in sorted(by_hash)[:SKETCH_SIZE]
    )


def hashes(sketch: str) -> list[str]:
    """In rising order."""
    return [sketch[start : start + _WIDTH] for start in range(0, len(sketch), _WIDTH)]


def are_copies(one: str, other: str) -> bool:
    first, second = hashes(one), hashes(other)
    limit = min(first[-1], second[-1])  # above it, only one of the sketches says anything
    seen = [{value for value in sketch if value <= limit} for sketch in (first, second)]
    shared = len(seen[0] & seen[1])
    return shared >= MIN_SHARED and shared >= SHARED_SHARE * min(map(len, seen))
