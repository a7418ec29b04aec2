"""Learn where a site puts each comment, and its text, author and date."""

from collections import Counter

from leadscrawl.articles.comments import Remark, read_remarks
from leadscrawl.articles.model import CommentModel
from leadscrawl.articles.publication import notation_of
from leadscrawl.articles.selectors import MIN_HITS, firmness, proposals, select
from leadscrawl.html.document import Document

MIN_COMMENTS = 4  # fewer don't show how a theme varies them
MIN_AGREEMENT = 0.9  # between a part's selector and the page rules
MIN_ECHOES = 3  # pages that have a line in their comments, for it to be the template's
ECHO_SHARE = 0.5  # of the comments, or for a whole comment of the pages
_ITEM_STEPS = 2  # answers sit deeper than the comments that they answer
_MAX_EXAMPLES = 60

Remarks = dict[Document, list[Remark]]


def learn_comments(
    documents: list[Document], month_first: bool | None
) -> tuple[CommentModel | None, frozenset[str], Remarks]:
    """The model, the template's lines among the comments, and each page's comments."""
    remarks = {d: read_remarks(d, notation_of(d, month_first)) for d in documents}
    echoes = _echoes(remarks)
    real = {
        document: [r for r in found if any(line.wording not in echoes for line in r.said)]
        for document, found in remarks.items()
    }
    examples = [remark for found in real.values() for remark in found]
    is_enough = len(examples) >= MIN_COMMENTS and sum(map(bool, real.values())) >= MIN_HITS
    if not is_enough or not (item := _item_selector(remarks, examples)):
        return None, echoes, remarks
    parts = {
        part: _part_selector(examples[:_MAX_EXAMPLES], part) for part in ("text", "author", "date")
    }
    return CommentModel(item=item, **parts), echoes, remarks


def _echoes(remarks: Remarks) -> frozenset[str]:
    """A "Report abuse" under each comment, or a sidebar's latest comments on each page."""
    pages: Counter[str] = Counter()
    comments: Counter[str] = Counter()
    for found in remarks.values():
        wordings = [{line.wording for line in remark.said} for remark in found]
        pages.update(set().union(*wordings))
        comments.update(wording for each in wordings for wording in each)
    total = sum(bool(remark.said) for found in remarks.values() for remark in found)
    return frozenset(
        wording
        for wording, count in pages.items()
        if count >= MIN_ECHOES
        and (comments[wording] >= ECHO_SHARE * total or count >= ECHO_SHARE * len(remarks))
    )


def _item_selector(remarks: Remarks, examples: list[Remark]) -> str | None:
    """It must find every comment that the rules found, and nothing that they didn't."""
    wanted = [remark.element for remark in examples]
    allowed = {remark.element for found in remarks.values() for remark in found}
    exact = []
    for selector in proposals(wanted, _ITEM_STEPS):
        found = {e for document in remarks for e in select(document.root, selector)}
        if ":nth" not in selector and found.issuperset(wanted) and found <= allowed:
            exact.append(selector)
    # The shortest that has a name: a longer one may miss answers, which the sample may lack.
    return next((selector for selector in exact if firmness(selector)[1]), None)


def _part_selector(examples: list[Remark], part: str) -> str | None:
    pairs = [(r.element, r.places[part]) for r in examples]
    shown = [element for _, element in pairs if element is not None]

    def agreement(selector: str) -> int:
        return sum(select(item, selector, 1) == [e] for item, e in pairs)

    candidates = [s for s in proposals(shown, _ITEM_STEPS) if ":nth" not in s and firmness(s)[1]]
    best = max(candidates, key=agreement, default=None)
    return best if best and agreement(best) >= MIN_AGREEMENT * len(examples) else None
