"""A site model in words."""

from leadscrawl.extraction.model import SiteModel


def describe(model: SiteModel) -> list[str]:
    metadata = model.metadata
    lines = [f"model {model.version}", f"category: {model.profile.category}"]
    lines += [f"  {reason}" for reason in model.profile.evidence]
    known = {
        "language": metadata.language,
        "topic": metadata.topic,
        "markets": ", ".join(metadata.markets),
    }
    lines += [f"{name}: {value}" for name, value in known.items() if value]
    lines += [f"  {reason}" for reason in metadata.evidence]
    lines += [f"  section {path}: {market}" for path, market in metadata.sections.items()]
    lines += [f"template {template.id}: {template.pages} pages" for template in model.templates]
    return lines
