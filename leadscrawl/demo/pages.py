"""What the demo's sites share: an answer, their templates and their data files."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader("leadscrawl.demo"), autoescape=True, undefined=StrictUndefined
)


@dataclass(frozen=True, slots=True)
class Answer:
    body: str = ""
    status: int = 200
    content_type: str = "text/html"
    location: str | None = None


def render(template: str, status: int = 200, **values: Any) -> Answer:
    content_type = "application/xml" if template.endswith(".xml") else "text/html"
    return Answer(_TEMPLATES.get_template(template).render(values), status, content_type)


def not_found() -> Answer:
    return render("notice.html", 404, title="Page not found", text="There is no such page.")


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8"))
