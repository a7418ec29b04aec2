"""The polarity of English words, as the neural model judges each alone."""

import numpy as np
import torch
from transformers import AutoTokenizer

from leadscrawl.keywords.sentiment.statements import Statement
from leadscrawl.keywords.tokens import words_of

COMMON_WORDS = "google-bert/bert-base-uncased"  # only its list of words is used
BATCH = 256


def vocabulary(examples):
    listed = {*AutoTokenizer.from_pretrained(COMMON_WORDS).get_vocab()}
    listed |= {word for example in examples for word in words_of(example.statement.text)}
    return sorted(word for word in listed if word.isascii() and word.isalpha() and len(word) > 1)


@torch.no_grad()
def polarities(adapted, words):
    """In standard deviations from the median word."""
    adapted.eval()
    lengths = [len(tokens) for tokens in adapted.tokenizer(words)["input_ids"]]
    order = np.argsort(lengths, kind="stable")
    batches = (order[start : start + BATCH] for start in range(0, len(words), BATCH))
    logits = torch.cat([adapted([Statement(words[i]) for i in batch]) for batch in batches])
    leaning = (logits[:, 2] - logits[:, 0]).numpy()[np.argsort(order)]
    return ((leaning - np.median(leaning)) / leaning.std()).round(1).astype(np.float16)
