"""What counts as a word in search. Part of the stored format: a change needs a migration."""

import re

from leadscrawl.text import UNSPACED, words

_UNSPACED_RUN = re.compile(f"[{UNSPACED}]{{2,}}")
_QUOTED = re.compile('["“”„«»]([^"“”„«»]+)["“”„«»]')


def terms(*texts: str | None) -> str:
    return " ".join(words(" ".join(filter(None, texts))))


def sought(text: str) -> list[str]:
    """What a `Words` condition asks for: single terms, and runs that must stay adjacent."""
    runs = [run for quoted in _QUOTED.findall(text) if (run := terms(quoted))]
    text = _QUOTED.sub(" ", text)
    runs += [terms(run) for run in _UNSPACED_RUN.findall(text)]
    return words(_UNSPACED_RUN.sub(" ", text)) + runs
