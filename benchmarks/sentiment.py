"""Macro-F1 and speed of the sentiment models beside VADER: python benchmarks/sentiment.py FOLDER

The folder holds sets of labelled sentences as NAME.jsonl.xz. Of newsmtsc, only the sentences that
training held aside are used; of the others, a seeded sample.
"""

import argparse
import json
import lzma
import random
import time
from pathlib import Path

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from leadscrawl.config.analysis import AnalysisSettings
from leadscrawl.keywords.sentiment.loading import LazyJudge
from leadscrawl.keywords.sentiment.statements import (
    Judgement,
    LabelledStatement,
    Statement,
    macro_f1,
)

WINDOW = 6  # words either side of the target that VADER is shown
VADER_NEUTRAL = 0.05  # its authors' threshold


class Vader:
    def __init__(self):
        self.analyser = SentimentIntensityAnalyzer()

    def judge(self, statements):
        return [self._judge(statement.text, statement.target) for statement in statements]

    def _judge(self, text, target):
        if target:
            before, after = text[: target[0]].split(), text[target[1] :].split()
            text = " ".join([*before[-WINDOW:], text[slice(*target)], *after[:WINDOW]])
        score = self.analyser.polarity_scores(text)["compound"]
        side = "positive" if score > 0 else "negative"
        return Judgement("neutral" if abs(score) < VADER_NEUTRAL else side, score)


def examples_of(path, sample):
    rows = map(json.loads, lzma.decompress(path.read_bytes()).splitlines())
    examples = [
        LabelledStatement(
            Statement.about(row["text"], row["target"], row["language"]), row["label"]
        )
        for row in rows
    ]
    if path.name.startswith("newsmtsc"):
        return [example for example in examples if example.held_out]
    return random.Random(0).sample(examples, min(sample, len(examples)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sample", type=int, default=1000)
    parser.add_argument("--models", nargs="+", default=["builtin", "neural"])
    arguments = parser.parse_args()
    judges = {"VADER": Vader()}
    for model in arguments.models:
        judges[model] = LazyJudge(AnalysisSettings(sentiment=model)).load()
    print(f"{'set':20}{'model':10}sentences  unjudged  macro-F1  per CPU second")
    for path in sorted(arguments.folder.glob("*.jsonl.xz")):
        examples = examples_of(path, arguments.sample)
        for model, judge in judges.items():
            start = time.process_time()
            answers = judge.judge([example.statement for example in examples])
            rate = len(examples) / (time.process_time() - start)
            print(
                f"{path.name.partition('.')[0]:20}{model:10}{len(examples):9}"
                f"{answers.count(None):10}{macro_f1(examples, answers):10.3f}{rate:16.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
