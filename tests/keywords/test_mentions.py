import pytest

from leadscrawl.config.analysis import MAX_KEYWORDS, Keyword
from leadscrawl.config.project import Config
from leadscrawl.errors import LimitError
from leadscrawl.extraction.analysis import Analyser
from leadscrawl.extraction.reading import Reading
from leadscrawl.html.document import Document
from leadscrawl.shops.product import Product, Review
from tests.keywords.pages import analyse, article

FILLER = "The race starts at the old bridge and follows the river to the town. " * 12


def by_part(analysis):
    return {(finding.keyword, finding.part): finding for finding in analysis.findings}


def test_an_article_has_a_mention_for_each_part_and_comment():
    comments = ["I love adidas", "Nothing here", "adidas is awful", "I love adidas"]
    reading = article("adidas in March", "adidas has a shop. It sells adidas shoes.", comments)
    findings = analyse(reading, "adidas").findings
    assert [f.part for f in findings] == ["title", "body", "comment", "comment"]
    assert [f.count for f in findings] == [1, 2, 1, 1]
    assert [f.polarity for f in findings] == ["neutral", "neutral", "positive", "negative"]
    assert {f.date for f in findings} == {"2025-03-01"}


def test_a_comment_keeps_its_key_when_others_come_before_it():
    (before,) = analyse(article("Shoes", FILLER, ["Mine are adidas"]), "adidas").findings
    (after,) = analyse(article("Shoes", FILLER, ["First", "Mine are adidas"]), "adidas").findings
    assert before.key == after.key != ""


def test_a_product_has_its_own_parts():
    review = Review(text="These Puma shoes fell apart.", date="2025-01-02")
    product = Product(name="Puma Suede", description="Made by Puma.", reviews=[review])
    document = Document.from_html("<html lang=en><p>Puma Suede, a shoe that is made by Puma.")
    analysis = analyse(Reading(document, None, None, "product", product=product), "Puma")
    assert [f.part for f in analysis.findings] == ["product_name", "description", "review"]
    assert analysis.findings[2].date == "2025-01-02"
    assert analysis.sentiment < 0


def test_menus_and_listings_mention_nothing():
    html = "<nav>All the adidas shoes that we sell</nav><p>We have sold Puma since 1990.</p>"
    document = Document.from_html(html)
    other = analyse(Reading(document, None, None, "other"), "adidas", "Puma")
    assert list(by_part(other)) == [("Puma", "body")]
    assert analyse(Reading(document, None, None, "listing"), "Puma").findings == []


def test_sentiment_and_describing_words_are_each_keywords_own():
    body = "I love my comfortable new adidas shoes but the Puma ones were not very durable."
    found = by_part(analyse(article("Two pairs", body), "adidas", "Puma"))
    adidas, puma = found["adidas", "body"], found["Puma", "body"]
    assert (adidas.polarity, adidas.descriptors) == ("positive", ["comfortable"])
    assert (puma.polarity, puma.descriptors) == ("negative", ["not durable"])
    assert adidas.snippet == body


def test_a_long_sentence_gives_a_short_snippet_of_whole_words():
    (finding,) = analyse(article("A", "before " * 99 + "adidas" + " after" * 99), "adidas").findings
    assert len(finding.snippet) < 260
    assert set(finding.snippet.strip("…").split()) == {"before", "adidas", "after"}


def relevance(title, body):
    return by_part(analyse(article(title, body), "adidas", "Puma"))["adidas", "body"].relevance


def test_relevance_grows_with_location_frequency_and_closeness():
    late = relevance("A race", f"{FILLER} adidas.")
    early = relevance("A race", f"adidas. {FILLER}")
    assert 0 < late < early < relevance("adidas", f"adidas. {FILLER}") < 1
    assert early < relevance("A race", f"adidas. {FILLER} adidas.")
    far, near = f"adidas. {FILLER} Puma.", f"adidas. Puma. {FILLER}"
    assert relevance("A race", far) < relevance("A race", near)


def test_a_page_about_the_animal_mentions_no_brand():
    puma = {"name": "Puma", "exclude": ["zoo", "cougar"]}
    body = "A puma left the zoo.\nThe puma, or cougar, hunts alone. Pumas are shy.\nPumas climb."
    assert analyse(article("Puma at large", body, ["What a puma!"]), puma).findings == []
    body = "Puma opened a shop.\nPuma has a new boot.\nIt stands by the zoo, home to a puma."
    assert [f.count for f in analyse(article("A shop", body), puma).findings] == [2]


def test_a_required_word_may_stand_anywhere_on_the_page():
    apple = {"name": "Apple", "require": ["iPhone", "Mac"]}
    assert analyse(article("Apple pie", "Peel each apple."), apple).findings == []
    assert len(analyse(article("Apple in May", "The new iPhones are due."), apple).findings) == 1


def test_a_comment_in_a_language_that_cannot_be_judged_has_no_sentiment():
    comment = "Ostin eilen uudet adidas kengät kaupasta ja ne ovat todella mukavat juoksemiseen."
    (finding,) = analyse(article("Shoes", FILLER, [comment]), "adidas").findings
    assert (finding.sentiment, finding.polarity) == (None, None)


def test_links_in_the_body_get_the_sentiment_around_them():
    html = (
        '<nav><p>We love all of our wonderful <a href="/about">pages</a> here</p></nav>'
        '<p>I love the service at <a href="https://a.example/">this shop</a>. '
        'Stay away from <a href="https://b.example/">the other</a>, it is a scam.</p>'
        '<p>Read more of our great stories <a href="/more">in the archive</a></p>'
    )
    body = "I love the service at this shop. Stay away from the other, it is a scam."
    links = analyse(article("Shops", body, html=html)).link_sentiment
    assert list(links) == ["https://a.example/", "https://b.example/"]
    assert links["https://a.example/"] > 0.3
    assert links["https://b.example/"] < -0.3


def test_sentiment_can_be_switched_off():
    reading = article("Shoes", "I love adidas and all that they make.")
    analysis = analyse(reading, "adidas", analysis={"sentiment": "off"})
    assert (analysis.sentiment, analysis.findings[0].sentiment) == (None, None)


def test_too_many_keywords_are_refused():
    with pytest.raises(LimitError, match="10,000"):
        Analyser(Config(), [Keyword(name="a")] * (MAX_KEYWORDS + 1))


def test_a_search_page_only_echoes_the_keyword():
    markup = "<title>Results for adidas</title><p>Nothing found for adidas, but try Puma.</p>"
    document = Document.from_html(markup, "https://shop.example/search?q=Adidas+boots")
    findings = analyse(Reading(document, None, None, "other"), "adidas", "Puma").findings
    assert [finding.keyword for finding in findings] == ["Puma"]


def test_a_link_that_is_its_whole_sentence_is_judged_by_its_words():
    said = {"bad": "These boots are awful and fell apart", "good": "Wonderful boots"}
    markup = "".join(f"<p><a href=/{path}>{text}</a></p>" for path, text in said.items())
    scores = analyse(article("Links", "\n".join(said.values()), html=markup)).link_sentiment
    assert scores["https://blog.example/bad"] < -0.5 < 0.5 < scores["https://blog.example/good"]
