"""Tell, without parsing, whether two bodies differ by more than comments and one-time tokens."""

import re

MAX_TOKENS = 2000  # of one page, which may repeat its nonce on every script
MIN_RANDOM_LENGTH = 10  # as short as WordPress's nonces
MIN_CHANGED_LENGTH = 6  # of such a token: ids that are made from the time begin alike
MIN_ALTERNATIONS = 3  # between digits and letters, or cases; words and amounts have fewer
_CONTEXT = 300  # bytes before a difference, in which its name is sought

_RUN = re.compile(rb"[\w+/=%-]*")
_PIECE = re.compile(rb"[A-Za-z0-9]+")
_ALTERNATION = re.compile(rb"(?=\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z])")
_WORD = re.compile(rb"(?:^|[_-])(?![a-f]+(?:$|[_-]))[A-Za-z][a-z]{2,}(?:$|[_-])")
_NAMED = re.compile(
    rb"(?:csrf|xsrf|nonce|token|form_?key|(?:req|request|trace|session)[_-]?id|viewstate)"
    rb"""\\?["']?(?:=|\s+(?:content|value)=|\s*[:=]\s*(?=\\?["']))\\?["']?[\w+/=%.-]*\Z"""
    rb"|\.(?:js|css)\?[\w=.-]*\Z",
    re.IGNORECASE,
)
_CLASS = re.compile(rb"""class=["']?[\w\s-]*\Z""")  # a hashed name may stand for "sold out"
_COMMENT_REST = re.compile(rb"[^<>]*-->")
_ALPHANUMERIC = bytes(byte for byte in range(128) if chr(byte).isalnum())


def changed_tokens(old: bytes, new: bytes) -> set[bytes] | None:
    """A telling piece of each token that differs, from both bodies. None if more differs.

    A token is a value with a name such as "nonce", or a run of random characters. Whether one
    matters to a reading is for the caller to check.
    """
    pieces: set[bytes] = set()
    at_old = at_new = 0
    for _ in range(MAX_TOKENS):
        same = _common_length(old, at_old, new, at_new)
        at_old, at_new = at_old + same, at_new + same
        if (at_old, at_new) == (len(old), len(new)):
            return pieces
        rests = _COMMENT_REST.match(old, at_old), _COMMENT_REST.match(new, at_new)
        if rests[0] and rests[1] and _is_in_comment(old, at_old):
            at_old, at_new = rests[0].end(), rests[1].end()
            continue
        before = old[max(0, at_old - _CONTEXT) : at_old]
        was, now = _run(old, at_old), _run(new, at_new)
        start = before[len(before.rstrip(_ALPHANUMERIC)) :]
        ending = _common_length(was[::-1], 0, now[::-1], 0)
        changed = was[: len(was) - ending], now[: len(now) - ending]
        is_random = all(_is_random(start, each) for each in changed) and not _CLASS.search(before)
        if not (was or now) or not (is_random or _NAMED.search(before)):
            return None
        pieces |= {max(_PIECE.findall(start + each), key=len, default=b"") for each in changed}
        at_old, at_new = at_old + len(was), at_new + len(now)
    return None


def _run(body: bytes, at: int) -> bytes:
    found = _RUN.match(body, at)
    return found[0] if found else b""


def _is_random(start: bytes, changed: bytes) -> bool:
    token = start + changed
    return (
        len(changed) >= MIN_CHANGED_LENGTH
        and len(token) >= MIN_RANDOM_LENGTH
        and len(_ALTERNATION.findall(token)) >= MIN_ALTERNATIONS
        and not _WORD.search(changed)
    )


def _is_in_comment(body: bytes, at: int) -> bool:
    """In a script, the marks of a comment hide nothing."""
    opening = body.rfind(b"<", 0, at)
    if not body.startswith(b"<!--", opening) or b">" in body[opening:at]:
        return False
    before = body[:opening].lower()
    return before.rfind(b"<script") <= before.rfind(b"</script")


def _common_length(one: bytes, at_one: int, other: bytes, at_other: int) -> int:
    """For how many bytes they agree from these places. Whole slices are compared, for speed."""
    limit, length, step = min(len(one) - at_one, len(other) - at_other), 0, 2**14
    while step := min(step, limit - length):
        if other.startswith(one[at_one + length : at_one + length + step], at_other + length):
            length += step
        else:
            step //= 2
    return length
