"""Products that a run did not see: which of them it proves gone, and when that is told."""

from leadscrawl.offers.checks import SECOND_LOOK
from leadscrawl.offers.holds import HoldBook
from leadscrawl.offers.identity import Identification
from leadscrawl.offers.listing import withdraw
from leadscrawl.offers.outcome import change_of
from leadscrawl.offers.sightings import Proof, Sightings, address
from leadscrawl.offers.tracking import TrackedProduct
from leadscrawl.records.offers import Change, ListedProduct


def proof_of_absence(
    listed: ListedProduct, seen: Sightings, identified: Identification
) -> Proof | None:
    """None if the run leaves it open whether the product is still there."""
    place = listed.addresses[-1] if listed.addresses else ""
    if occupant := identified.occupants.get(place):
        page = identified.found[occupant].sightings[0].main
        return Proof(page.run, page.snapshot, page.fetched_at)
    if not listed.has_page:
        return _missing_from_lists(listed, seen, identified)
    proof = seen.found_gone(listed.addresses)
    # A redirect to another country's section says nothing of this one.
    return proof if proof and proof.country in (None, listed.country) else None


def miss(product: TrackedProduct, proof: Proof, book: HoldBook) -> list[Change]:
    """Count the proof. A second one, hours later and doubted by no check, ends the listing."""
    listed = product.record
    listed.misses, listed.missing_since = listed.misses + 1, listed.missing_since or proof.time
    claim = book.claim(listed.id, "absence", product.absence, listed.id, proof.snapshot)
    is_held = claim is not None and not book.is_believed(claim)
    if product.absence and not claim:  # the earlier looks were those of an odd day
        listed.missing_since = proof.time
    product.absence, listed.doubt = claim, claim.check if claim and is_held else None
    if is_held or proof.time - listed.missing_since < SECOND_LOOK:
        return []
    was_told = product.was_believed
    delist(product)
    return [change_of("disappeared", listed, proof)] if was_told else []


def retire(product: TrackedProduct) -> None:
    """End, without an event, the listing of what never was a product of its own."""
    delist(product)
    product.record.misses, product.record.missing_since = 0, None


def delist(product: TrackedProduct) -> None:
    product.record.gone, product.record.doubt, product.absence = True, None, None
    for offer in product.offers:
        withdraw(offer)


def _missing_from_lists(
    listed: ListedProduct, seen: Sightings, identified: Identification
) -> Proof | None:
    """A product without a page is gone if a whole crawl, with no failure, has no tile for it."""
    run = seen.placed.run
    is_whole = run.outcome == "finished" and run.goal != "pages" and not seen.failed
    other = next(identified.found.each(), None)
    if is_whole and other and address(listed.url) in seen.answered:
        tile = other.sightings[0].main
        return Proof(run.id, tile.snapshot, tile.fetched_at)
    return None
