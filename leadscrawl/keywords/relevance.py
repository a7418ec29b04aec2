"""How much a page is about a keyword: frequency, location and word distance (D5.4, 3.3.5)."""

from bisect import bisect_left

from leadscrawl.keywords.mentions import HEADINGS, Place
from leadscrawl.records.mentions import REMARKS

# A headline says more than repetition, and repetition more than company.
LOCATION_WEIGHT, FREQUENCY_WEIGHT, DISTANCE_WEIGHT = 0.5, 0.35, 0.15
HALF_FREQUENCY = 2  # occurrences that earn half of the frequency score
HALF_LOCATION = 100  # words into a text at which the location score has halved
HALF_DISTANCE = 20  # words between keywords at which the distance score has halved
HEADING_SHARE = 0.4  # of a text's location score, earned by the keyword being in the heading too
REMARK_FACTOR = 0.6  # a reader's remark is not the page's own subject


def relevance(place: Place) -> float:
    """From 0 to 1."""
    score = (
        LOCATION_WEIGHT * _location(place)
        + FREQUENCY_WEIGHT * _frequency(place)
        + DISTANCE_WEIGHT * _closeness(place)
    )
    return round(score * (REMARK_FACTOR if place.part.name in REMARKS else 1), 3)


def _frequency(place: Place) -> float:
    if place.part.name in HEADINGS:
        return 1.0  # a heading has no room to repeat itself
    return len(place.occurrences) / (len(place.occurrences) + HALF_FREQUENCY)


def _location(place: Place) -> float:
    if place.part.name in HEADINGS:
        return 1.0
    earliness = HALF_LOCATION / (HALF_LOCATION + place.occurrences[0].word)
    return (1 - HEADING_SHARE) * earliness + HEADING_SHARE * place.in_heading


def _closeness(place: Place) -> float:
    """To the nearest other occurrence of any watched keyword."""
    distances = []
    for occurrence in place.occurrences:
        index = bisect_left(place.all_words, occurrence.word)
        around = place.all_words[max(0, index - 1) : index + 2]
        distances += [abs(word - occurrence.word) for word in around if word != occurrence.word]
    return HALF_DISTANCE / (HALF_DISTANCE + min(distances)) if distances else 0.0
