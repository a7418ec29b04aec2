"""A site model in words."""

from collections.abc import Iterator

from leadscrawl.articles.model import ArticleModel
from leadscrawl.extraction.model import SiteModel
from leadscrawl.shops.model import NOT_PRICE
from leadscrawl.wrappers.model import Template

_SHOWN_LENGTH = 40


def describe(model: SiteModel) -> list[str]:
    metadata = model.metadata
    lines = [f"model {model.version}", f"category: {model.profile.category}"]
    lines += [f"  {reason}" for reason in model.profile.evidence]
    known = {
        "language": metadata.language,
        "topic": metadata.topic,
        "currency": model.shop and model.shop.currency,
        "markets": ", ".join(metadata.markets),
    }
    lines += [f"{name}: {value}" for name, value in known.items() if value]
    lines += [f"  {reason}" for reason in metadata.evidence]
    lines += [f"  section {path}: {market}" for path, market in metadata.sections.items()]
    for template in model.templates:
        lines += _template(model, template)
    if model.articles:
        lines += _articles(model.articles)
    return lines


def _template(model: SiteModel, template: Template) -> Iterator[str]:
    variants = {node.variant.id: node.variant for node in template.nodes if node.variant}
    tally = model.profile.templates.get(template.id, {})
    pages = ", ".join(f"{count} {kind}" for kind, count in tally.items()) or template.pages
    labelled = sum(bool(variant.labels) for variant in variants.values())
    yield (
        f"template {template.id}: {pages} pages; {len(variants)} fields, "
        f"{labelled} labelled by {template.labelled_by}"
    )
    for role, ids in (model.shop.roles.get(template.id, {}) if model.shop else {}).items():
        if role != NOT_PRICE:
            example = variants[ids[0]].example if ids and ids[0] in variants else ""
            such_as = f', such as "{example[:_SHOWN_LENGTH]}"' if example else ""
            yield f"  {role}: field {' or '.join(ids)}{such_as}"


def _articles(model: ArticleModel) -> Iterator[str]:
    yield f"articles, learned from {model.pages}:"
    for part in ("title", "date", "author", "lead", "body"):
        if selectors := getattr(model, part):
            yield f"  {part}: {' or '.join(selectors)}"
    if model.comments:
        yield f"  comments: {model.comments.item}"
