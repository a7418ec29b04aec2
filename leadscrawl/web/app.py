"""The Flask application: each view as a page, as JSON, and its tables as files."""

from functools import partial
from tempfile import TemporaryFile
from urllib.parse import quote

from flask import Flask, Response, jsonify, render_template, request, send_file
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from leadscrawl import __version__
from leadscrawl.config.project import Config
from leadscrawl.errors import LeadscrawlError, StoreError
from leadscrawl.records.base import plain
from leadscrawl.reports.filters import choice
from leadscrawl.reports.formats import FORMATS, write
from leadscrawl.store.interface import Store
from leadscrawl.web import access, filter_form, stored_page, wording
from leadscrawl.web.harmless_copy import harmless_copy
from leadscrawl.web.panels import NO_MATCH, Table, View
from leadscrawl.web.routes import HOME, ROUTES, Route
from leadscrawl.web.view_request import NotFoundError, ViewRequest, link

API = "/api"

_HTTP_ADVICE = {
    NotFound: "There is no such page. Choose one from the menu.",
    MethodNotAllowed: "The dashboard only reads. Use GET.",
}
_FAULT = "This is a fault in leadscrawl. The terminal that runs 'leadscrawl serve' has the details."


def create_app(store: Store, config: Config, token: str | None = None) -> Flask:
    """The dashboard. With a token, each request must carry it; else loopback names are served."""
    app = Flask(__name__)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(
        say=wording, forms=filter_form, link=link, plain=plain, routes=ROUTES, version=__version__
    )
    app.before_request(lambda: access.refusal(request, token))
    app.after_request(_secured)
    dashboard = _Dashboard(store, config)
    app.add_url_rule("/", "home", partial(dashboard.page, HOME))
    for route in ROUTES:
        app.add_url_rule(route.path, route.path, partial(dashboard.page, route))
        app.add_url_rule(API + route.path, API + route.path, partial(dashboard.data, route))
    app.add_url_rule("/stored/<name>", "stored", dashboard.stored_page)
    app.register_error_handler(LeadscrawlError, dashboard.failure)
    app.register_error_handler(HTTPException, dashboard.failure)
    return app


class _Dashboard:
    def __init__(self, store: Store, config: Config) -> None:
        self._store, self._config = store, config

    def page(self, route: Route, **names: str) -> str:
        ask = self._ask()
        view = _loaded(route.view(ask, **names), ask, lenient=True)
        if filter_form.is_narrowed(ask, route.form):
            for panel in view.panels:
                panel.empty = panel.empty if panel.empty.holds_under_filters else NO_MATCH
        return render_template("view.html", view=view, route=route, ask=ask)

    def data(self, route: Route, **names: str) -> Response:
        ask = self._ask()
        view = route.view(ask, **names)
        if ask.one("table") or ask.one("format"):
            return _download(view, ask)
        panels = {panel.id: panel.data() for panel in _loaded(view, ask).panels}
        return jsonify(plain({"title": view.title, "panels": panels}))

    def stored_page(self, name: str) -> Response:
        found = stored_page.find_stored(self._store, name)
        document = stored_page.load_document(self._store, found)
        if document is None:
            raise NotFoundError("This version's content is not stored. Choose a newer one.")
        marks = stored_page.find_marks(self._ask(), found, document)
        policy = {"Content-Security-Policy": access.STORED_PAGE_POLICY}
        return Response(harmless_copy(document, marks), headers=policy)

    def failure(self, error: LeadscrawlError | HTTPException) -> ResponseReturnValue:
        if isinstance(error, HTTPException):
            status = error.code or 500
            message = _FAULT if status == 500 else _HTTP_ADVICE.get(type(error), error.description)
        else:
            status = 404 if isinstance(error, NotFoundError) else 400
            status, message = 503 if isinstance(error, StoreError) else status, str(error)
        if request.path.startswith(f"{API}/"):
            return jsonify(error=message), status
        # A mistake in a filter is shown under the form, so that it can be mended there.
        known = {route.path: route for route in ROUTES} | {"home": HOME}
        route = known.get(request.endpoint or "") if status == 400 else None
        details = {"status": status, "message": message}
        return render_template("error.html", route=route, ask=self._ask(), **details), status

    def _ask(self) -> ViewRequest:
        path = HOME.path if request.path == "/" else quote(request.path.removeprefix(API), "/:")
        return ViewRequest(self._store, self._config, path, request.args.to_dict(flat=False))


def _loaded(view: View, ask: ViewRequest, *, lenient: bool = False) -> View:
    for panel in view.panels:
        if isinstance(panel, Table):
            panel.load(ask, lenient=lenient)
    return view


def _download(view: View, ask: ViewRequest) -> Response:
    tables = {panel.id: panel for panel in view.panels if isinstance(panel, Table)}
    if not tables:
        raise NotFoundError("This view has no table to download. Open its page to see why.")
    name = ask.chosen("table", tables)
    format = choice(ask.one("format", "csv"), "format", FORMATS)
    file = TemporaryFile()  # noqa: SIM115 - the response closes it once it is sent
    try:
        write(tables[name].everything(ask), format, file)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    return send_file(file, as_attachment=True, download_name=f"leadscrawl-{name}.{format}")


def _secured(response: Response) -> Response:
    for name, value in access.HEADERS.items():
        response.headers.setdefault(name, value)
    return response
