from leadscrawl.html import language
from leadscrawl.kinds.model import Profile
from leadscrawl.sites.languages import learn_languages, page_language
from leadscrawl.wrappers.model import Match, Sample, Template
from tests.kinds.pages import PROSE, bare

MATCH = Match(Template(id="t", pages=10), 1.0, [])


def page(code, path="/p/1"):
    return bare("Fellgate", f"<p>{PROSE[code]}</p>", f"https://site.example{path}")


def profile(pages):
    return Profile(languages=learn_languages(Sample(one, MATCH) for one in pages))


def test_a_template_of_one_language_is_not_examined_again(monkeypatch):
    learned = profile(page(code, f"/{code}/{n}") for code in ("de", "fr") for n in range(8))
    monkeypatch.delattr(language, "detect")
    found = [page_language(page(c, f"/{c}/9"), "product", learned, MATCH) for c in ("de", "fr")]
    assert found == ["de", "fr"]


def test_mixed_templates_articles_and_other_sections_are_examined():
    mixed = profile(page(code) for code in ["de"] * 7 + ["fr"])
    assert page_language(page("pl"), "product", mixed, MATCH) == "pl"
    german = profile(page("de") for _ in range(8))
    assert page_language(page("pl"), "article", german, MATCH) == "pl"
    for path in ("/pl/1", "/p/1?lang=pl"):
        assert page_language(page("pl", path), "product", german, MATCH) == "pl"
