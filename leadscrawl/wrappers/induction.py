"""Learn a site's templates from its pages."""

from collections.abc import Sequence

from leadscrawl.html.document import Document
from leadscrawl.wrappers.model import Template


def learn_templates(documents: Sequence[Document]) -> list[Template]:
    return []
