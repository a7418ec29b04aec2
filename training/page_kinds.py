"""Train the shipped page-kind model, and cross-validate it by site.

    python training/page_kinds.py FOLDER [--write]

FOLDER holds pairs of NAME.warc (or .warc.gz, .warc.xz) and NAME.jsonl, whose lines have a page's
"url" and "kind". The shipped model was trained on WCXB (Foley 2026, CC BY 4.0).
"""

import argparse
import json
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import tldextract
from scipy import sparse
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report
from sklearn.model_selection import GroupKFold

from leadscrawl.html.document import Document
from leadscrawl.ingest.archives import read_captures
from leadscrawl.kinds.classifier import (
    FORMAT_VERSION,
    KINDS,
    MODEL_PATH,
    Classifier,
    Tree,
    token_values,
)
from leadscrawl.kinds.features import Features, features
from leadscrawl.kinds.obstacles import obstacle
from leadscrawl.kinds.rules import best, page_scores

CREDIT = (
    "Trained on WCXB, the Web Content Extraction Benchmark (Murrough Foley, 2026), CC BY 4.0: "
    "https://github.com/Murrough-Foley/web-content-extraction-benchmark"
)
FOLDS = 5
TREE_SHARE = 0.3  # of the log-odds. Trees alone are weaker, but need no known word.
MEASURE_SCALE = 0.08  # of a standardised measure, beside a source's tokens of unit length
SOURCE_SCALES = {"word": 2.5, "label": 1.5, "class": 1.5}
# A token must occur on so many sites, which keeps out names and keeps the file small.
LEAST_SITES = defaultdict(lambda: 4, word=12, near=6, label=5, **{"class": 8})
# Every page is also learned without these sources, as pages elsewhere lack them.
WORDS = ("word", "title", "label", "near")
LACKING = {
    "whole": (),
    "without markup": ("markup",),
    "without known words": WORDS,
    "by its build alone": (*WORDS, "markup", "address", "cue", "button", "body", "platform"),
}
FORM_WEIGHTS = (1, 1, 0.2, 0.1)  # for the linear model; the trees take them alike


@dataclass
class Page:
    site: str  # the registered name, so that a company's hosts share a fold
    kind: str
    features: Features
    obstacle: str | None = None


def read_pages(folder: Path) -> list[Page]:
    domain_of = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    pages = []
    for archive in sorted(folder.glob("*.warc*")):
        lines = archive.with_name(archive.name.partition(".warc")[0] + ".jsonl").read_bytes()
        kinds = {row["url"]: row.get("kind") for row in map(json.loads, lines.splitlines())}
        for capture in read_captures(archive):
            if kinds.get(capture.url) in KINDS:
                document = Document(capture)
                site = domain_of(capture.url).domain
                pages.append(Page(site, kinds[capture.url], features(document), obstacle(document)))
    return pages


def without(page: Features, sources: tuple[str, ...]) -> Features:
    prefixes = tuple(f"{source}:" for source in sources)
    return Features(
        {name: value for name, value in page.measures.items() if not name.startswith(prefixes)},
        {token for token in page.tokens if not token.startswith(prefixes)},
    )


def source_of(name: str) -> str:
    return name.partition(":")[0]


def vocabulary(pages: list[Page]) -> set[str]:
    sites = defaultdict(set)
    for page in pages:
        for token in page.features.tokens:
            sites[token].add(page.site)
    return {token for token, seen in sites.items() if len(seen) >= LEAST_SITES[source_of(token)]}


def train(pages: list[Page]) -> Classifier:
    known = vocabulary(pages)
    forms = [without(page.features, lacking) for lacking in LACKING.values() for page in pages]
    kinds = [page.kind for page in pages] * len(LACKING)
    measuring, counting = DictVectorizer(sparse=False), DictVectorizer()
    measures = measuring.fit_transform([form.measures for form in forms])
    tokens = counting.fit_transform([token_values(sorted(form.tokens & known)) for form in forms])

    logs = np.log1p(measures)
    mean, scale = logs.mean(axis=0), MEASURE_SCALE / (logs.std(axis=0) + 0.1)
    token_scale = np.array([SOURCE_SCALES.get(source_of(t), 1) for t in counting.feature_names_])
    both = sparse.hstack([sparse.csr_matrix((logs - mean) * scale), tokens.multiply(token_scale)])
    linear = LogisticRegression(C=5, max_iter=300, class_weight="balanced")
    linear.fit(both.tocsr(), kinds, sample_weight=np.repeat(FORM_WEIGHTS, len(pages)))
    weights = linear.coef_.T * np.concatenate([scale, token_scale])[:, None] * (1 - TREE_SHARE)
    of_measures, of_tokens = weights[: len(mean)], weights[len(mean) :]

    boosted = GradientBoostingClassifier(
        n_estimators=80,
        max_depth=4,
        max_features=0.12,
        min_samples_leaf=30,
        subsample=0.5,
        init="zero",
        random_state=0,
    ).fit(measures, kinds)
    names, step = measuring.feature_names_, boosted.learning_rate * TREE_SHARE
    return Classifier(
        bias=(linear.intercept_ * (1 - TREE_SHARE) - mean @ of_measures).round(3).tolist(),
        measures=dict(zip(names, of_measures.round(4).tolist(), strict=True)),
        tokens=dict(zip(counting.feature_names_, of_tokens.round(2).tolist(), strict=True)),
        trees=[[plain(e.tree_, names, step) for e in rounds] for rounds in boosted.estimators_.T],
    )


def plain(tree, names: list[str], step: float, node: int = 0) -> Tree:
    left, right = tree.children_left[node], tree.children_right[node]
    if left == right:
        return round(float(tree.value[node, 0, 0]) * step, 4)
    test = [names[tree.feature[node]], round(float(tree.threshold[node]), 4)]
    return [*test, plain(tree, names, step, left), plain(tree, names, step, right)]


def cross_validate(pages: list[Page]) -> None:
    """Judges the model with the rules on top of it, as a page of an unknown site meets them."""
    wanted, given = [], defaultdict(list)
    for learned, held in GroupKFold(FOLDS).split(pages, groups=[page.site for page in pages]):
        classifier = train([pages[place] for place in learned])
        for page in (pages[place] for place in held):
            wanted.append(page.kind)
            for name, lacking in LACKING.items():
                scores = page_scores(classifier, without(page.features, lacking))
                given[name].append(page.obstacle or best(scores))
    print(classification_report(wanted, given["whole"], digits=3, zero_division=0))
    for name, kinds in given.items():
        print(f"accuracy, {name}: {np.mean(np.array(kinds) == np.array(wanted)):.3f}")


def write(classifier: Classifier) -> None:
    stored = {"format": FORMAT_VERSION, "credit": CREDIT, "model": asdict(classifier)}
    text = json.dumps(stored, ensure_ascii=False, separators=(",", ":"))
    MODEL_PATH.write_text(text + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the shipped model")
    arguments = parser.parse_args()
    pages = read_pages(arguments.folder)
    if len({page.site for page in pages}) < FOLDS or {page.kind for page in pages} != set(KINDS):
        parser.error(f"{arguments.folder} needs labelled pages of every kind, from {FOLDS} sites")
    print(f"{len(pages)} pages of {len({page.site for page in pages})} sites")
    cross_validate(pages)
    if arguments.write:
        write(train(pages))


if __name__ == "__main__":
    main()
