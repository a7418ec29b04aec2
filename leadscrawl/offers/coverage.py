"""Whether a product that is new to us is new to the shop: would an earlier run have found it?"""

from dataclasses import dataclass, field

from leadscrawl.offers.sightings import Sightings


@dataclass(slots=True)
class Coverage:
    covered_by: str | None = None  # the source of a run that reached all but the blind spots
    blind_spots: set[str] = field(default_factory=set)  # addresses that have failed ever since

    def is_baseline(self, seen: Sightings) -> bool:
        """Whether the run may have reached pages that earlier ones could not."""
        run = seen.placed.run
        opened = (seen.answered[spot] for spot in self.blind_spots & seen.answered.keys())
        # An archive may hold any part of a site, so it is a baseline only for other archives.
        is_covered = self.covered_by in ("crawl", run.source) and run.goal != "pages"
        return not is_covered or any(kind not in ("product", "article", "gone") for kind in opened)

    def extend(self, seen: Sightings, products: int) -> None:
        """Take in a run that found so many products."""
        run = seen.placed.run
        if run.goal != "pages" and self.is_baseline(seen):
            yielded = products > 0 or "article" in seen.answered.values()
            whole = run.outcome == "finished" and yielded
            self.covered_by = run.source if whole else None
            self.blind_spots = self.blind_spots | seen.failed if whole else set()
        self.blind_spots -= seen.answered.keys()
