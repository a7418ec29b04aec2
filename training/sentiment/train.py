"""Train the shipped sentiment models.

    python training/sentiment/train.py newsmtsc.jsonl wcxb.warc.xz

The first file is the training part of NewsMTSC (Hamborg and Donnay 2021, MIT licence), as JSON
lines of text, target and label. One text in eight is held aside, and neither model sees it. The
second holds the pages of WCXB (Foley 2026, CC BY 4.0). The stage `brands` needs wordfreq.
"""

import argparse
import random
from pathlib import Path

from brand_sentences import brand_sentences, languages, renamed
from linear import train_linear
from opinions import opinions
from web_sentences import sentences_in, web_sentences

from leadscrawl.keywords.sentiment.arrays import read_arrays, write_arrays
from leadscrawl.keywords.sentiment.loading import BUILTIN_FILE, NEURAL_FILE
from leadscrawl.keywords.sentiment.sentences import read_examples

STAGES = ("news", "brands", "linear")  # each builds on the one before
OPINIONS = 2500
REHEARSED = 3500  # news sentences in the last pass on news, among the opinions
BRAND_RATES = (1.5e-3, 1e-3, 5e-4, 0)  # at the start and end of each pass on brands
NEWS_A_PASS, OPINIONS_A_PASS = 600, 200  # among the brands, so that those are not forgotten
# How much a sentence of each source counts for the built-in model.
NEWS_WEIGHT, WEB_WEIGHT, WRITTEN_WEIGHT, OPINION_WEIGHT = 0.8, 1.5, 0.8, 0.15
JOINED = 0.2  # of the written sentences, that are tied to one about another brand


def adapted_encoder(earlier=None):
    from adapter import Adapted

    from leadscrawl.keywords.sentiment.neural import DEFAULT_ENCODER

    return Adapted(DEFAULT_ENCODER, earlier)


def train_on_news(news):
    adapted = adapted_encoder()
    adapted.fit(news, 2e-3, 1.4e-3, seed=0)
    adapted.fit(news, 1.4e-3, 7e-4, seed=1)
    adapted.fit(random.Random(0).sample(news, REHEARSED) + opinions(OPINIONS), 7e-4, 0, seed=2)
    return adapted.arrays()


def train_on_brands(news, web, earlier):
    adapted = adapted_encoder(earlier)
    for seed in range(len(BRAND_RATES) - 1):
        examples = random.Random(seed).sample(news, NEWS_A_PASS) + opinions(OPINIONS_A_PASS, seed)
        examples += brand_sentences(seed, JOINED) + (web if seed == 1 else renamed(web, seed))
        adapted.fit(examples, *BRAND_RATES[seed : seed + 2], seed=seed)
    return adapted


def judged_words(adapted):
    from words import word_polarities

    return {n: a for each in languages() for n, a in word_polarities(adapted, each).items()}


def train_builtin(news, web, words):
    written = [(each, WRITTEN_WEIGHT) for seed in (0, 1) for each in brand_sentences(seed, JOINED)]
    written += [(each, OPINION_WEIGHT) for each in opinions(OPINIONS)]
    real = [(each, NEWS_WEIGHT) for each in news], [(each, WEB_WEIGHT) for each in web]
    return train_linear(*real, written, words)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("newsmtsc", type=Path)
    parser.add_argument("wcxb", type=Path)
    parser.add_argument(
        "--start",
        choices=STAGES,
        default=STAGES[0],
        help="keep what the earlier stages shipped; 'linear' does after a change of the word lists",
    )
    arguments = parser.parse_args()
    stages = STAGES[STAGES.index(arguments.start) :]
    news = [each for each in read_examples(arguments.newsmtsc, "en") if not each.held_out]
    web = web_sentences([*sentences_in(arguments.wcxb), *(each.statement.text for each in news)])
    web = [each for each in web if not each.held_out]
    if "news" in stages:
        write_arrays(NEURAL_FILE, train_on_news(news))
    if "brands" in stages:
        adapted = train_on_brands(news, web, read_arrays(NEURAL_FILE))
        write_arrays(NEURAL_FILE, adapted.arrays())
        words = judged_words(adapted)
    else:
        shipped = read_arrays(BUILTIN_FILE).items()
        words = {name: a for name, a in shipped if name.startswith(("words ", "polarities "))}
    write_arrays(BUILTIN_FILE, train_builtin(news, web, words))


if __name__ == "__main__":
    main()
