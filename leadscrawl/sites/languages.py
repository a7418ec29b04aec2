"""The language of each of a site's templates, kept so that it need not be detected on every page.

It is part of the site's model, so a page's language does not depend on the pages read before it.
"""

from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import urlsplit

from leadscrawl.html.document import Document
from leadscrawl.html.language import language_of
from leadscrawl.kinds.model import Profile
from leadscrawl.records.readings import PageKind
from leadscrawl.wrappers.model import Match, Sample

AGREEING_PAGES = 8  # that are examined; with fewer, a second language may not have been drawn


def learn_languages(samples: Iterable[Sample]) -> dict[str, str]:
    """The language of each group of like pages, if all that were examined have the same."""
    found: dict[str, list[str | None]] = defaultdict(list)
    for sample in samples:
        group = _group(sample.document, sample.match)
        if group and len(found[group]) < AGREEING_PAGES:
            found[group].append(language_of(sample.document))
    return {
        group: first
        for group, (first, *others) in sorted(found.items())
        if first and others.count(first) == AGREEING_PAGES - 1
    }


def page_language(
    document: Document, kind: PageKind, profile: Profile | None, match: Match | None
) -> str | None:
    """What is kept for the page's template, or else what its text is detected to be.

    An article is always examined, since any author may write one post in another language.
    """
    kept = profile and kind != "article" and profile.languages.get(_group(document, match))
    return kept or language_of(document)


def _group(document: Document, match: Match | None) -> str:
    """A template serves several languages, told apart by host, folder, parameter or declaration."""
    address = urlsplit(document.url)
    if match is None or "lang" in address.query or "locale" in address.query:
        return ""
    folder = address.path[1:].partition("/")[0] if address.path.strip("/").count("/") else ""
    return f"{match.template.id} {address.hostname}/{folder} {document.locale or ''}".rstrip()
