"""A shop's products from run to run, and the changes between. No store and no clock.

Each run is identified, then checked against the past, and only then believed.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field

from leadscrawl.offers.absence import miss, proof_of_absence, retire
from leadscrawl.offers.believing import Believer
from leadscrawl.offers.coverage import Coverage
from leadscrawl.offers.evidence import (
    RECENT,
    Comparison,
    RunEvidence,
    as_known_was_read,
    is_large,
)
from leadscrawl.offers.holds import HoldBook
from leadscrawl.offers.identity import Identification, Identified, identify
from leadscrawl.offers.listing import Appearance, appearance, take_in
from leadscrawl.offers.outcome import Outcome, change_of
from leadscrawl.offers.sightings import Proof, Sighting, Sightings
from leadscrawl.offers.sources import Trust, best_sightings, compare_sources, forget_wrong_listing
from leadscrawl.offers.tracking import Memory, TrackedProduct
from leadscrawl.records.offers import Hold
from leadscrawl.store.spilling import Spilling

# The checks that doubt whether a product is this shop's.
_ELSEWHERE = ("other_country", "currency", "redirect")

# Given new products by their URLs, those whose pages an earlier run took for something else.
VisitedBefore = Callable[[Mapping[str, str]], Collection[str]]


@dataclass(slots=True)
class History:
    """What is believed of one shop after the runs so far."""

    products: Spilling[TrackedProduct] = field(default_factory=Spilling)
    holds: dict[str, Hold] = field(default_factory=dict)
    coverage: Coverage = field(default_factory=Coverage)
    trust: Trust = field(default_factory=Trust)
    touched: set[str] = field(default_factory=set)  # products that need writing

    def digest(self, seen: Sightings, visited_before: VisitedBefore) -> Outcome:
        """Take in the next run."""
        self.trust = self.trust.updated(Counter(compare_sources(seen)))
        return _Digestion(self, seen).run(visited_before)

    def keep(self, product: TrackedProduct) -> None:
        self.products[product.record.id] = product
        self.touched.add(product.record.id)


class _Digestion:
    def __init__(self, history: History, seen: Sightings) -> None:
        self.history, self.products, self.seen = history, history.products, seen
        self.evidence = RunEvidence(seen.placed, history.trust)
        self.book, self.outcome = HoldBook(history.holds, self.evidence), Outcome()
        self.proofs: dict[str, Proof] = {}
        self.retired: set[str] = set()
        self.addresses: set[str] = set()  # of the known products that the run did not see
        self.reshaped = 0  # products that gained or lost an offer

    def run(self, visited_before: VisitedBefore) -> Outcome:
        identified = identify(self.products, self._sightings(), self.seen)
        for product in self.products.each():
            self._survey_known(product, identified)
        for each in self._appearances(identified):
            self._survey_seen(each)
        self._find_arrivals(identified, visited_before)
        self.book.run_checks()
        self._take_absences(identified)
        for each in self._appearances(identified):
            self._take(each)
        self.book.close(self.products.each())
        self.history.coverage.extend(self.seen, self.outcome.products)
        return self.outcome

    def _sightings(self) -> Iterator[Sighting]:
        has_pages = "product" in self.seen.answered.values() or any(
            product.record.has_page for product in self.products.each()
        )
        return best_sightings(self.seen, self.history.trust, has_pages=has_pages)

    def _appearances(self, identified: Identification) -> Iterator[Appearance]:
        for found in identified.found.each():
            known = self.products.get(found.product)
            main = found.sightings[0].main
            if known:
                forget_wrong_listing(known, found.sightings[0], self.seen)
            # A tile may outlive its product's page, so only the page brings a product back.
            if not (known and known.record.misses and main.source != "page" and main.has_page):
                yield appearance(known, found)

    def _survey_known(self, product: TrackedProduct, identified: Identification) -> None:
        listed, evidence = product.record, self.evidence
        if listed.gone:
            since = listed.missing_since
            evidence.lately_gone += bool(since and self.seen.placed.start - since < RECENT)
            return
        if product.was_believed:
            evidence.listed += 1
            evidence.markets.add(listed.country)
        if listed.id in identified.found:
            return
        self.addresses.update(listed.addresses)
        proof = proof_of_absence(listed, self.seen, identified)
        is_stray_tile = proof and listed.source != "page" and self._leads_to_product(product)
        if listed.id in identified.duplicates or is_stray_tile:
            self.retired.add(listed.id)
        elif not product.was_believed:
            self.retired.update([listed.id] if listed.doubt in _ELSEWHERE else [])
        elif proof:
            self.proofs[listed.id] = proof
            evidence.missing[listed.id] = not listed.misses or product.absence is not None
        else:
            evidence.still_missing += listed.misses > 0

    def _leads_to_product(self, product: TrackedProduct) -> bool:
        return any(self.seen.answered.get(p) == "product" for p in product.record.addresses)

    def _survey_seen(self, each: Appearance) -> None:
        evidence, product = self.evidence, each.product.record.id
        is_known = bool(each.product.offers) and each.product.was_believed
        evidence.seen_again += is_known
        self.reshaped += is_known and bool(each.gained or each.lost)
        if any(not self.addresses.isdisjoint(s.redirected_from) for s in each.found.sightings):
            evidence.redirected.add(product)
        led_from = each.found.sightings[0].redirected_from
        is_still = led_from and any(claim.check == "redirect" for claim in each.product.claims)
        if is_still or set(each.product.record.addresses[-1:]) & set(led_from):
            evidence.relocated.add(product)
        is_priced = False
        for observation in each.seen:
            offer = each.pairing.known.get(observation.id)
            known = offer.memory if offer else Memory()
            seen = as_known_was_read(observation, known)
            comparison = Comparison(product, seen, known)
            is_priced |= bool(known.price and seen.price)
            if seen.availability:
                since = known.sold_out_at
                evidence.offers_in_stock += known.availability == "InStock"
                is_recent = since and seen.fetched_at - since < RECENT
                evidence.offers_lately_sold_out += bool(is_recent and not comparison.stock_differs)
            is_other = seen.price != known.price or comparison.currency_differs
            if is_other or comparison.stock_differs:
                evidence.differing[seen.id] = comparison
        evidence.priced_again += is_priced

    def _find_arrivals(self, identified: Identification, visited_before: VisitedBefore) -> None:
        is_baseline = self.history.coverage.is_baseline(self.seen)
        arrivals, pages = set(), {}
        for found in identified.found.each() if self.seen.newly_listed or not is_baseline else ():
            first = found.sightings[0]
            if self._is_new(found) and (not is_baseline or first.address in self.seen.newly_listed):
                arrivals.add(found.product)
                if first.main.has_page:
                    pages[first.main.url] = found.product
        self.evidence.arrivals = arrivals - set(visited_before(pages))

    def _is_new(self, found: Identified) -> bool:
        places = (p for s in found.sightings for p in (s.address, *s.redirected_from))
        is_hidden = found.is_unnoticed or not self.history.coverage.blind_spots.isdisjoint(places)
        return found.product not in self.products and not is_hidden

    def _take_absences(self, identified: Identification) -> None:
        for id in sorted(self.retired if len(identified.found) else ()):
            retire(product := self.products[id])
            self.history.keep(product)
        for id, proof in sorted(self.proofs.items()):
            product = self.products[id]
            self.outcome.add(miss(product, proof, self.book))
            self.history.keep(product)

    def _take(self, each: Appearance) -> None:
        listed, main = each.product.record, each.seen[0]
        is_back = listed.gone and listed.misses > 0
        believer = Believer(listed, self.book, self.outcome)
        # Offers that come or go on many pages at once show a change of the pages' markup.
        is_redesign = is_large(self.reshaped, self.evidence.seen_again - self.reshaped)
        take_in(each, believer, tell_offers=not is_redesign)
        proof = Proof(main.run, main.snapshot, main.fetched_at)
        if is_back:
            believer.changes.insert(0, change_of("reappeared", listed, proof))
        elif self._has_appeared(each):
            believer.changes.append(change_of("appeared", listed, proof))
        self.outcome.add(believer.changes)
        self.outcome.products += 1
        self.history.keep(each.product)

    def _has_appeared(self, each: Appearance) -> bool:
        id, memories = each.product.record.id, [offer.memory for offer in each.product.offers]
        if id in self.evidence.arrivals:
            claim = self.book.claim(id, "arrival", None, id, each.seen[0].snapshot)
            if claim is None or self.book.is_believed(claim):
                return True
            memories[0].is_unannounced = claim.check in ("currency", "redirect")
        elif each.product.was_believed and any(memory.is_unannounced for memory in memories):
            for memory in memories:
                memory.is_unannounced = False
            return True
        return False
