"""Part a shop's product pages from its category pages with k-means (D5.4 section 3.3.1)."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

from leadscrawl.html.document import Document
from leadscrawl.kinds.features import features
from leadscrawl.kinds.model import Cluster
from leadscrawl.records.readings import PageKind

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

    k-means cuts any sample in two, so the halves may get one name, and a sample that looks
    like one kind throughout is left whole.
    """
    points = [_point(document) for document, _ in pages]
    kinds = [kind for _, kind in pages]
    halves: dict[int, list[tuple[Point, PageKind]]] = defaultdict(list)
    for half, point, kind in zip(_halve(points, kinds), points, kinds, strict=True):
        halves[half].append((point, kind))
    return tuple(_cluster(members) for _, members in sorted(halves.items()))


def nearest_cluster(clusters: Sequence[Cluster], document: Document) -> Cluster | None:
    """The cluster whose centre is nearest to the page, or None if it lies in none's radius."""
    point = _point(document)
    distances = [math.dist(point, [math.log1p(getattr(c, n)) for n in COUNTS]) for c in clusters]
    within = [(d, c) for d, c in zip(distances, clusters, strict=True) if d <= c.radius]
    return min(within, key=lambda pair: pair[0])[1] if within else None


def _point(document: Document) -> Point:
    """Logarithms, so that one button against twenty outweighs sixty images against eighty."""
    measures = features(document).measures
    return tuple(math.log1p(measures[name]) for name in COUNTS.values())


def _halve(points: list[Point], kinds: list[PageKind]) -> list[int]:
    """k-means starts from the kinds' means, or it may part pages with few images from the rest."""
    pages = list(zip(points, kinds, strict=True))
    means = [_centre([p for p, own in pages if own == kind]) for kind in sorted(set(kinds))]
    if len(set(means)) < 2:
        return [0] * len(points)
    from sklearn.cluster import KMeans  # only a shop's learning waits for this import
    from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

    with threadpool_limits(1):  # a pool of threads would hang the processes forked after it
        return list(KMeans(len(means), init=means, n_init=1).fit_predict(points))


def _centre(points: list[Point]) -> Point:
    return tuple(round(fmean(axis), 6) for axis in zip(*points, strict=True))


def _cluster(members: list[tuple[Point, PageKind]]) -> Cluster:
    centre = _centre([point for point, _ in members])
    spread = fmean(math.dist(point, centre) for point, _ in members)
    tally = Counter(sorted(kind for _, kind in members))
    return Cluster(
        kind=tally.most_common()[0][0],
        pages=dict(tally),
        radius=round(max(RADIUS_SPREADS * spread, LEAST_RADIUS), 2),
        **{name: round(math.expm1(axis), 2) for name, axis in zip(COUNTS, centre, strict=True)},
    )
