"""Draw a page's fields, their labels and the associations between them on a screenshot."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from leadscrawl.config.output_files import output_file
from leadscrawl.errors import LeadscrawlError
from leadscrawl.html.document import Document
from leadscrawl.rendering.browser import LAUNCH_FLAGS
from leadscrawl.wrappers.layout import LAYOUT_SCRIPT, VIEWPORT, Layout, layout_of, read_layout
from leadscrawl.wrappers.model import Match

if TYPE_CHECKING:
    from playwright.sync_api import Page, Route

StyleSheets = Callable[[str], bytes | None]  # by URL

MAX_HEIGHT = 12_000  # pixels
_HEADERS = {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": "script-src 'none'; frame-src 'none'; object-src 'none'",
}
# Crawled text enters only as `textContent`.
_DRAW = """({texts, fields, height}) => {
  const make = (parent, tag, attributes, text = "") => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const name in attributes) element.setAttribute(name, attributes[name]);
    element.textContent = text;
    return parent.appendChild(element);
  };
  const host = document.documentElement.appendChild(document.createElement("div"));
  host.style.cssText = "all: initial; position: absolute; left: 0; top: 0; z-index: 2147483647";
  const svg = make(host.attachShadow({mode: "closed"}), "svg",
    {width: innerWidth, height, "font-family": "sans-serif"});
  const frame = ([x, y, right, bottom], stroke) => make(svg, "rect",
    {x, y, width: right - x, height: bottom - y, stroke, fill: stroke, "fill-opacity": 0.08});
  for (const [text, [x, y, right, bottom]] of texts) {
    const cell = make(svg, "svg", {x, y, width: right - x, height: bottom - y});
    const size = Math.min(12, 0.85 * (bottom - y));
    make(cell, "text", {y: 0.9 * size, "font-size": size, fill: "#333"}, text);
  }
  for (const {id, value, label} of fields) {
    frame(value, "#0057d9");
    make(svg, "text", {x: value[2] + 3, y: value[1] + 8, "font-size": 9, fill: "#0057d9"}, id);
    if (!label) continue;
    frame(label, "#d95700");
    const [x1, y1, x2, y2] = [label, value].flatMap(b => [(b[0] + b[2]) / 2, (b[1] + b[3]) / 2]);
    make(svg, "line", {x1, y1, x2, y2, stroke: "#d95700", "stroke-opacity": 0.7});
  }
}"""


class Viewer:
    """Shows stored pages without their scripts, and reaches no network."""

    def __init__(self, page: "Page", style_sheets: StyleSheets | None) -> None:
        self.page, self._style_sheets = page, style_sheets
        self._source: str | None = None
        page.route("**", self._answer)

    def show(self, document: Document) -> str:
        """Returns its bounding boxes, as `Capture.layout` holds them."""
        self._source = document.source
        is_web = document.url.startswith(("http://", "https://"))
        self.page.goto(document.url.partition("#")[0] if is_web else "http://page.invalid/")
        return str(self.page.evaluate(LAYOUT_SCRIPT))

    def _answer(self, route: "Route") -> None:
        request = route.request
        if request.is_navigation_request():
            source, self._source = self._source, None
            if source is None:
                route.fulfill(status=204)  # a refresh leaves the page where it is
            else:
                route.fulfill(body=source.encode(errors="replace"), headers=_HEADERS)
        elif (
            request.resource_type == "stylesheet"
            and self._style_sheets
            and (body := self._style_sheets(request.url))
        ):
            route.fulfill(body=body, content_type="text/css")
        else:
            route.abort()


@contextmanager
def viewer(chromium: str, style_sheets: StyleSheets | None = None) -> Iterator[Viewer]:
    from playwright.sync_api import Error, ViewportSize, sync_playwright

    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=list(LAUNCH_FLAGS))

            yield Viewer(
                browser.new_page(
                    viewport=ViewportSize(width=VIEWPORT["width"], height=VIEWPORT["height"])
                ),
                style_sheets,
            )
    except Error as error:
        problem = error.message.partition("\n")[0]
        raise LeadscrawlError(f"Chromium ({chromium}) failed: {problem}") from error


def draw_labels(
    document: Document,
    match: Match,
    png_path: Path,
    chromium: str,
    style_sheets: StyleSheets | None = None,
) -> None:
    """Values are framed in blue and labels in orange, with a line between the two.

    Style sheets are not stored. Without them, a page that was measured during its crawl is
    redrawn from those boxes, and any other page is shown with its inline styles alone.
    """
    stored = None if style_sheets else layout_of(document)
    with viewer(chromium, style_sheets) as view:
        layout = stored or read_layout(document, view.show(document)) or Layout({}, set())
        lowest = max((box.bottom for box in layout.boxes.values()), default=0)
        height = int(min(max(lowest + 20, VIEWPORT["height"]), MAX_HEIGHT))
        texts = [(document.texts[i].value, box) for i, box in layout.boxes.items() if stored]
        view.page.evaluate(
            _DRAW, {"texts": texts, "fields": _boxes(match, layout), "height": height}
        )
        image = view.page.screenshot(
            full_page=True, clip={"x": 0, "y": 0, "width": VIEWPORT["width"], "height": height}
        )
    with output_file(png_path) as png:
        png.write(image)


def _boxes(match: Match, layout: Layout) -> list[dict[str, object]]:
    return [
        {
            "id": field.id,
            "value": box,
            "label": field.label_text and layout.boxes.get(field.label_text.index),
        }
        for field in match.fields
        if (box := layout.box(field.texts[0].index, field.texts[-1].index + 1))
    ]
