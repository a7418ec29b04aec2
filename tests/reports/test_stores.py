from leadscrawl import api
from leadscrawl.config.analysis import Keyword
from leadscrawl.config.comparing import CompareSettings
from leadscrawl.decisions.keywords import watch
from leadscrawl.graph.ranking import rank
from leadscrawl.matching.catalogue import import_catalogue
from leadscrawl.matching.catalogue_file import read_catalogue
from leadscrawl.records.base import as_row
from leadscrawl.records.mentions import MentionVersion
from leadscrawl.records.state import Tag
from leadscrawl.reports.exports import EXPORTS
from tests.reports.records import (
    change,
    day,
    known,
    link,
    mention,
    of_offer,
    page,
    product,
    runs,
    with_offers,
)

SHOE, POST = "https://a.example/suede", "https://n.example/post"
CATALOGUE = b"name,RRP,currency\nPuma Boot,99,EUR\n"
FILTERS = [{}, {"keyword": "puma", "since": day(2), "until": day(9)}, {"tag": "partner"}]


def answers(project):
    store = project.store
    watch(store, [Keyword(name="Puma", aliases=("プーマ",), exclude=("cub",))])
    withdrawn = mention(POST, "Puma", 6, part="title", withdrawn=True)
    store.put(
        [
            *product("suede", "Puma Süde", {1: "80", 2: "60.55", 3: None, 8: "70"}, match="m"),
            *product("toy", "puma cub", {1: "15"}, gone=True),
            *product("jp", "プーマスウェード", {2: "9000"}, "b.example", "JPY", None, match="m"),
            *with_offers(
                "boot", "Puma Boot", {("S", None): {1: "9", 3: "8?"}, ("M", "X"): {2: "7"}}
            ),
            *of_offer(*product("cap", "Cap", {1: "5"})),
            *runs("a.example", [1, 2, 3, 8]),
            change("toy", "disappeared", 3),
            change("suede", "price_changed", 2, percent=-24.31),
            page(POST, "Review", "I ran in a Puma.", number=2),
            mention(
                POST,
                "Puma",
                7,
                0.1,
                descriptors=["light", "fast"],
                story="s",
                snippet="The Puma Boot is light.",
                kind="article",
            ),
            withdrawn,
            MentionVersion(
                **as_row(withdrawn), mention=withdrawn.id, wording="w", last_seen=day(6)
            ),
            mention(POST, "Puma", 8, part="comment"),
            mention(SHOE, "Nike", 2, -0.7),
            link(POST, "https://a.example/old", anchor="these", sentiment=0.3),
            link("https://n.example/", POST),
            known("https://a.example/old", SHOE),
            known(SHOE),
            Tag(id="tag", tag="partner", site="a.example", url=SHOE),
        ]
    )
    import_catalogue(store, read_catalogue("mine.csv", CATALOGUE, CompareSettings()))
    rank(store, day(3))
    for filters in FILTERS:
        for what in EXPORTS:
            yield what, project.export(what, **filters).loaded()
        for name, report in api.REPORTS.items():
            for by in report.by or [None]:
                yield name, project.report(name, by=by, target="puma", **filters)


def test_reports_and_exports_are_the_same_on_both_stores(project, search_url):
    expected = list(answers(project))
    assert {name for name, result in expected if result.rows} == {*EXPORTS, *api.REPORTS}
    with api.connect(search_url) as server:
        for found, wanted in zip(answers(server), expected, strict=True):
            assert found == wanted
