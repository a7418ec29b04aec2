"""A short sketch of a body, alike for syndicated copies.

It holds the smallest hashes of the body's runs of five words. Two texts share about as many of
those as they share of all their runs.
"""

from zlib import crc32

from leadscrawl.text import spaced

SHINGLE_WORDS = 5
SKETCH_SIZE = 40
MIN_WORDS = 50  # shorter notices are alike without being copies
MAX_CHARACTERS = 15_000  # enough to know a story by
SHARED_SHARE = 0.6  # of the shorter text, which leaves room for another intro and footer
MIN_SHARED = 10  # hashes; a quoted paragraph in a long article has fewer
_WIDTH = 12  # hexadecimal digits of one hash, which keep apart the runs of millions of articles
_MIXER = 0x9E3779B97F4A7C15  # odd, with its bits spread: 2**64 over the golden ratio
_FACTORS = [pow(_MIXER, place + 1, 2**64) for place in range(SHINGLE_WORDS)]


def fingerprint(body: str) -> str | None:
    """The body's sketch, or None if it is too short to be told from others."""
    found = spaced(body[:MAX_CHARACTERS]).split()
    if len(found) < MIN_WORDS:
        return None
    import numpy as np

    codes = np.fromiter(map(crc32, found), np.uint64, len(found))
    # Each place in a run has its own factor, and the sums wrap around at 64 bits.
    runs = np.correlate(codes, np.array(_FACTORS, np.uint64))
    runs.sort()
    distinct = runs[np.concatenate(([True], runs[1:] != runs[:-1]))]
    digits = distinct[:SKETCH_SIZE].astype(">u8").view(np.uint8).reshape(-1, 8)
    return bytes(digits[:, : _WIDTH // 2].tobytes()).hex()


def hashes(sketch: str) -> list[str]:
    """In rising order."""
    return [sketch[start : start + _WIDTH] for start in range(0, len(sketch), _WIDTH)]


def are_copies(one: str, other: str) -> bool:
    """Whether two fingerprints share enough for one body to be a copy of the other."""
    first, second = hashes(one), hashes(other)
    limit = min(first[-1], second[-1])  # above it, only one of the sketches says anything
    seen = [{value for value in sketch if value <= limit} for sketch in (first, second)]
    shared = len(seen[0] & seen[1])
    return shared >= MIN_SHARED and shared >= SHARED_SHARE * min(map(len, seen))
