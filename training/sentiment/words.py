"""The polarity of common words, as the neural model judges each when it follows a brand's name."""

import numpy as np
import torch
from wordfreq import top_n_list

from leadscrawl.keywords.sentiment.arrays import packed
from leadscrawl.keywords.sentiment.statements import Statement
from leadscrawl.keywords.tokens import normal

COMMONEST = {"en": 24_000, "de": 14_000, "fr": 12_000}
ELSEWHERE = 8000
# The encoder would read these as English: the German "war" and "die" are no bad news.
FUNCTION_WORDS = 150
NAME = "Nova"
BATCH = 256
LEAST = 0.3  # standard deviations; a word that leans less is not kept


def word_polarities(adapted, language):
    """Arrays of the words that lean either way, and by how many standard deviations."""
    words = top_n_list(language, COMMONEST.get(language, ELSEWHERE))
    words = [w for w in words[FUNCTION_WORDS * (language != "en") :] if w.isalpha() and len(w) > 2]
    leaning = _leaning(adapted, words)
    leaning = (leaning - np.median(leaning)) / leaning.std()
    kept = {normal(w): lean for w, lean in zip(words[::-1], leaning[::-1], strict=True)}
    kept = {word: kept[word] for word in sorted(kept) if abs(kept[word]) >= LEAST}
    return {
        f"words {language}": packed(list(kept)),
        f"polarities {language}": np.array(list(kept.values())).round(1).astype(np.float16),
    }


@torch.no_grad()
def _leaning(adapted, words):
    adapted.eval()
    lengths = [len(tokens) for tokens in adapted.tokenizer(words)["input_ids"]]
    order = np.argsort(lengths, kind="stable")
    asked = [Statement(f"{NAME} {words[index]}", (0, len(NAME))) for index in order]
    logits = torch.cat([adapted(asked[s : s + BATCH]) for s in range(0, len(asked), BATCH)])
    return (logits[:, 2] - logits[:, 0]).numpy()[np.argsort(order)]
