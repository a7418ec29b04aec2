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
class DemoAnswer:
    """An HTTP answer."""

    body: str = ""
    status: int = 200
    content_type: str = "text/html"
    location: str | None = None


def render(template: str, status: int = 200, **values: Any) -> DemoAnswer:
    """An answer from one of the demo's templates."""
    content_type = "application/xml" if template.endswith(".xml") else "text/html"
    return DemoAnswer(_TEMPLATES.get_template(template).render(values), status, content_type)


def not_found() -> DemoAnswer:
    """The 404 page of every site."""
    return render("notice.html", 404, title="Page not found", text="There is no such page.")


@cache
def data(name: str) -> dict[str, Any]:
    """The content of the demo's TOML file of that name."""
    return tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8"))
