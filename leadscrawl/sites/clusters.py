"""Part a shop's product pages from its category pages with k-means (D5.4 section 3.3.1)."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from leadscrawl.html.document import Document
from leadscrawl.records.readings import PageKind
from leadscrawl.sites.features import features
from leadscrawl.sites.model import Cluster

Point = tuple[float, ...]

COUNTS = {
    "buy_buttons": "commerce:add_to_bag",
    "price_words": "commerce:price_words",
    "price_values": "commerce:price_values",
    "images": "tag:img",
}
RADIUS_SPREADS = 2  # a page further out than this many mean distances is of neither cluster
LEAST_RADIUS = 0.5  # lets a count differ by half, where the sampled pages were all alike


def learn_clusters(pages: Sequence[tuple[Document, PageKind]]) -> tuple[Cluster, ...]:
    """Each cluster is named after what most of its pages look like on their own.

    k-means cuts any sample in two. Where both halves get one name, the sample holds one kind.
    """
    points = [_point(document) for document, _ in pages]
    kinds = [kind for _, kind in pages]
    halves = _halve(points) if len(set(kinds)) > 1 and len(set(points)) > 1 else [0] * len(points)
    names = {
        half: Counter(k for k, h in zip(kinds, halves, strict=True) if h == half).most_common()[0][
            0
        ]
        for half in set(halves)
    }
    return tuple(
        _cluster(name, [(points[i], kinds[i]) for i, h in enumerate(halves) if names[h] == name])
        for name in sorted(set(names.values()))
    )


def nearest_cluster(clusters: Sequence[Cluster], document: Document) -> Cluster | None:
    point = _point(document)
    distances = [math.dist(point, [math.log1p(getattr(c, n)) for n in COUNTS]) for c in clusters]
    within = [(d, c) for d, c in zip(distances, clusters, strict=True) if d <= c.radius]
    return min(within, key=lambda pair: pair[0])[1] if within else None


def _point(document: Document) -> Point:
    """Logarithms, so that one button against twenty outweighs sixty images against eighty."""
    measures = features(document).measures
    return tuple(math.log1p(measures[name]) for name in COUNTS.values())


def _halve(points: list[Point]) -> list[int]:
    from sklearn.cluster import KMeans

    return [
        int(half) for half in KMeans(n_clusters=2, n_init=4, random_state=0).fit_predict(points)
    ]


def _cluster(kind: PageKind, members: list[tuple[Point, PageKind]]) -> Cluster:
    centre = [fmean(axis) for axis in zip(*(point for point, _ in members), strict=True)]
    spread = fmean(math.dist(point, centre) for point, _ in members)
    return Cluster(
        kind=kind,
        pages=len(members),
        purity=round(fmean(own == kind for _, own in members), 2),
        radius=round(max(RADIUS_SPREADS * spread, LEAST_RADIUS), 2),
        **{name: round(math.expm1(axis), 2) for name, axis in zip(COUNTS, centre, strict=True)},
    )
