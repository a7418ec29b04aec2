"""The Flask application: each view as a page, as JSON, and its tables as files."""

from contextlib import suppress
from functools import partial
from io import BytesIO
from secrets import token_urlsafe
from tempfile import TemporaryFile
from urllib.parse import parse_qs, quote, unquote, urlsplit

from flask import (
    Flask,
    Response,
    current_app,
    jsonify,
    make_response,
    redirect,
    render_template,
    request,
    send_file,
)
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import (
    Forbidden,
    HTTPException,
    MethodNotAllowed,
    NotFound,
    RequestEntityTooLarge,
)

from leadscrawl import __version__
from leadscrawl.config.project import Config
from leadscrawl.decisions.settings import governing
from leadscrawl.errors import BusyError, InputError, LeadscrawlError, StoreError
from leadscrawl.records.base import plain
from leadscrawl.reports.brief import write_brief_workbook
from leadscrawl.reports.brief_page import brief_page
from leadscrawl.reports.filters import choice
from leadscrawl.reports.formats import FORMATS, write
from leadscrawl.store.interface import Store
from leadscrawl.web import access, filter_form, stored_page, wording
from leadscrawl.web.controls import Done, Posted, Refused
from leadscrawl.web.harmless_copy import harmless_copy
from leadscrawl.web.panels import NO_MATCH, Table, View
from leadscrawl.web.review import corrections
from leadscrawl.web.routes import ACTIONS, OVERVIEW, ROUTES, Route, home_route
from leadscrawl.web.view_request import NotFoundError, ViewRequest, link
from leadscrawl.web.views import brief_setup
from leadscrawl.web.workspace import Workspace

API = "/api"
NOTICE_COOKIE = "leadscrawl-notice"
KEPT_NOTICES = 20

_HTTP_ADVICE = {
    NotFound: "There is no such page. Choose one from the menu.",
    MethodNotAllowed: "A view is read with GET, and changes are made with its buttons.",
    RequestEntityTooLarge: f"A file may have {access.MAX_UPLOAD_BYTES // 10**6} MB, and typed text "
    f"{access.MAX_FORM_BYTES // 1000} kB. Leave out what is not needed, or split it.",
}
_BUSY = (
    "That site is being crawled or read again just now, so nothing was changed. "
    "Repeat this once that has ended, or stop crawling under Set up."
)
_FAULT = "This is a fault in leadscrawl. The terminal that runs 'leadscrawl serve' has the details."


def create_app(
    store: Store, config: Config, token: str | None = None, workspace: Workspace | None = None
) -> Flask:
    """The dashboard, which is read-only without a `workspace`.

    `config` has the project file's settings. Those in the store are read for each request.
    With a token, each request must carry it; without, only loopback names are served.
    """
    app = Flask(__name__)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    routes = [route for route in ROUTES if workspace or not route.changes]
    app.jinja_env.globals.update(
        say=wording, forms=filter_form, link=link, plain=plain, routes=routes, version=__version__
    )
    app.jinja_env.filters["for_browser"] = wording.for_browser
    app.before_request(lambda: access.refusal(request, token))
    app.after_request(_secured)
    dashboard = _Dashboard(store, config, workspace)
    app.add_url_rule("/", "home", dashboard.home)
    for route in routes:
        app.add_url_rule(route.path, route.path, partial(dashboard.page, route))
        if not route.changes:
            app.add_url_rule(API + route.path, API + route.path, partial(dashboard.data, route))
    app.add_url_rule("/stored/<name>", "stored", dashboard.stored_page)
    app.add_url_rule(f"{brief_setup.DOWNLOAD}.<any(xlsx, html):ending>", "brief", dashboard.brief)
    app.add_url_rule("/do/<action>", "do", dashboard.act, methods=["POST"])
    app.register_error_handler(LeadscrawlError, dashboard.failure)
    app.register_error_handler(HTTPException, dashboard.failure)
    return app


class _Dashboard:
    def __init__(self, store: Store, config: Config, workspace: Workspace | None) -> None:
        self._store, self._config, self._workspace = store, config, workspace
        self._notices: dict[str, Done] = {}  # by the cookie that leads to each, until it is shown

    def home(self) -> ResponseReturnValue:
        route = home_route(self._ask())
        return self._shown(route, self._ask(route.path), {})

    def page(self, route: Route, **names: str) -> ResponseReturnValue:
        return self._shown(route, self._ask(), names)

    def act(self, action: str) -> ResponseReturnValue:
        """Carries out a posted change, and sends the browser back, or on to where it leads."""
        if self._workspace is None:
            raise Forbidden("This dashboard is read-only. Its owner can start it with --changes.")
        if action not in ACTIONS:
            raise NotFound
        access.check_origin(request)
        is_upload = action.startswith("upload-")
        request.max_content_length = access.MAX_FORM_BYTES + access.MAX_UPLOAD_BYTES * is_upload
        access.check_form_key(request, self._workspace.form_key)
        back = urlsplit(request.form.get("_back", ""))
        route, names = _route_at(back.path)
        ask = self._ask(route.path if not names else back.path, parse_qs(back.query))
        try:
            done = ACTIONS[action](ask, Posted(request.form, request.files))
        except (InputError, BusyError) as error:
            why = _BUSY if isinstance(error, BusyError) else wording.for_browser(str(error))
            ask.refused = Refused(action, why, request.form)
            return make_response(self._shown(route, ask, names), 400)
        place = f"#{quote(back.fragment)}" if back.fragment else ""
        answer = redirect(done.to or ask.address + place, 303)
        if done.message:
            id = token_urlsafe(9)
            self._notices = dict([*self._notices.items(), (id, done)][-KEPT_NOTICES:])
            answer.set_cookie(NOTICE_COOKIE, id, max_age=60, httponly=True, samesite="Strict")
        return answer

    def _shown(self, route: Route, ask: ViewRequest, names: dict[str, str]) -> ResponseReturnValue:
        view = route.view(ask, **names)
        if view.redirect and not ask.refused:
            return redirect(view.redirect, 303)
        _loaded(view, ask, lenient=True)
        if filter_form.is_narrowed(ask, route.form):
            for panel in view.panels:
                panel.empty = panel.empty if panel.empty.holds_under_filters else NO_MATCH
        done = self._notices.pop(request.cookies.get(NOTICE_COOKIE, ""), None)
        return render_template("view.html", view=view, route=route, ask=ask, done=done)

    def data(self, route: Route, **names: str) -> Response:
        ask = self._ask()
        view = route.view(ask, **names)
        if ask.one("table") or ask.one("format"):
            return _download(view, ask)
        panels = {panel.id: panel.data() for panel in _loaded(view, ask).panels}
        return jsonify(plain({"title": view.title, "panels": panels}))

    def brief(self, ending: str) -> Response:
        brief, file = brief_setup.current_brief(self._ask()), BytesIO()
        if ending == "xlsx":
            write_brief_workbook(brief, file)
        else:
            file.write(brief_page(brief).encode())
        file.seek(0)
        return send_file(file, as_attachment=True, download_name=f"{brief.file_name}.{ending}")

    def stored_page(self, name: str) -> Response:
        ask = self._ask()
        found = stored_page.find_stored(ask, name)
        document = stored_page.load_document(self._store, found)
        if document is None:
            raise NotFoundError("This version's content is not stored. Choose a newer one.")
        marks = stored_page.find_marks(ask, found, document)
        policy, picking = access.STORED_PAGE_POLICY, None
        if ask.one("correct") and self._workspace:
            field = corrections.corrected_field(ask)
            policy = policy.replace("sandbox;", f"sandbox {access.CLICKS_LEAD_ON};")
            picking = f"{link('/evidence', name, correct=field)}&pick="
        page = harmless_copy(document, marks, picking)
        return Response(page, headers={"Content-Security-Policy": policy})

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
        known = {route.path: route for route in ROUTES} | {"home": OVERVIEW}
        route = known.get(request.endpoint or "") if status == 400 else None
        # With the file's own settings, since reading the store's may be what failed.
        ask = self._ask(config=self._config)
        is_for_terminal = isinstance(error, LeadscrawlError) and status < 500
        details = {
            "status": status,
            "message": wording.for_browser(message or "") if is_for_terminal else message,
        }
        return render_template("error.html", route=route, ask=ask, **details), status

    def _ask(
        self,
        path: str | None = None,
        query: dict[str, list[str]] | None = None,
        config: Config | None = None,
    ) -> ViewRequest:
        return ViewRequest(
            self._store,
            config or governing(self._store, self._config),
            path or quote(request.path.removeprefix(API), "/:"),
            request.args.to_dict(flat=False) if query is None else query,
            self._workspace,
        )


def _route_at(path: str) -> tuple[Route, dict[str, str]]:
    """The view that a form was on. Any other address counts as the overview's."""
    known = {route.path: route for route in ROUTES}
    with suppress(HTTPException):
        endpoint, names = current_app.url_map.bind("").match(unquote(path))
        if endpoint in known and not path.startswith("//"):
            return known[endpoint], dict(names)
    return OVERVIEW, {}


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
