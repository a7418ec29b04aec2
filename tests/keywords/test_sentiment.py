import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl.config.analysis import AnalysisSettings
from leadscrawl.errors import InputError
from leadscrawl.keywords.sentiment.arrays import read_arrays
from leadscrawl.keywords.sentiment.builtin import Weights
from leadscrawl.keywords.sentiment.features import WordPolarities, word_features
from leadscrawl.keywords.sentiment.linear import LinearModel
from leadscrawl.keywords.sentiment.loading import BUILTIN_FILE, LazyJudge
from leadscrawl.keywords.sentiment.opinions import Opinions
from leadscrawl.keywords.sentiment.statements import Statement


def label(text, target, language="en", **settings):
    judge = LazyJudge(AnalysisSettings(**settings))
    (judgement,) = judge.judge([Statement.about(text, target, language)])
    return judgement and judgement.label


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "I love my new adidas shoes but the Puma ones fell apart"),
        ("en", "Puma is overpriced, whereas adidas makes sturdy boots."),
        ("en", "Honestly adidas is far better than Puma."),
        ("en", "Unlike Puma, adidas has wonderful customer service."),
        ("de", "Die adidas Schuhe sind sehr bequem, aber Puma gefällt mir nicht."),
        ("fr", "J'adore adidas mais les Puma ne sont pas confortables."),
        ("es", "Me encanta adidas, pero Puma no es bueno."),
        ("it", "Le adidas sono comode ma le Puma sono pessime."),
        ("pt", "Adoro a adidas, mas a Puma é péssima."),
        ("nl", "Mijn adidas zijn geweldig maar Puma is niet goed."),
        ("pl", "Polecam adidas, ale Puma nie jest wygodna."),
        ("cs", "Boty adidas jsou skvělé, ale Puma mě zklamala."),
        ("sv", "Jag älskar adidas men Puma är inte bra."),
        ("ru", "Кроссовки adidas отличные, но Puma мне не нравится."),
        ("tr", "adidas çok rahat ama Puma iyi değil."),
        ("ja", "adidasは最高ですが、Pumaは良くない。"),
        ("zh", "我很喜欢adidas，但是Puma不舒服。"),
    ],
)
def test_two_brands_in_one_sentence(language, text):
    assert label(text, "adidas", language) == "positive"
    assert label(text, "Puma", language) == "negative"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Acme kettle is not good.", "negative"),
        ("The Acme kettle is not bad.", "positive"),
        ("Never had a problem with Acme.", "positive"),
        ("Acme boots look lovely but they leaked on the first walk.", "negative"),
        ("Acme is not only fast but also reliable.", "positive"),
        ("Acme has an office in Leeds.", "neutral"),
        ("Is Acme any good?", "neutral"),
        ("Acme 😍", "positive"),
        ("The minister called the attack cowardly in a post on Acme.", "neutral"),
        ("Acme is recalling 20,000 heaters after reports of fires.", "negative"),
        ("Regulators accused Acme of deceiving its investors.", "negative"),
    ],
)
def test_negation_and_contrast(text, expected):
    assert label(text, "Acme") == expected


def test_a_name_carries_no_opinion():
    assert label("Best Buy has an office in Leeds.", "Best Buy") == "neutral"


def test_a_language_that_cannot_be_judged_gets_nothing():
    assert label("Rakastan näitä kenkiä", None, "fi") is None
    assert label("I love it", None, None) is None
    assert label("Ich liebe es", None, "de", sentiment_languages=["en"]) is None


def test_a_target_is_sought_as_a_whole_word_first():
    assert Statement.about("The theme he chose", "he").target == (10, 12)


@given(st.text(max_size=80), st.text(max_size=3), st.sampled_from(["en", "de", "ja", "tr"]))
def test_any_text_gets_a_score(text, target, language):
    statement = Statement.about(f"{text}{target}, but not good {text}{target}", target, language)
    whole = Statement.about(text, text, language)
    for judgement in LazyJudge(AnalysisSettings()).judge([statement, whole]):
        assert -1 <= judgement.score <= 1


def test_the_command_answers_each_line_in_order(sentiment):
    answers = sentiment(
        [
            {"text": "I love it", "target": None, "language": "en-GB"},
            {"text": "Hyvä", "target": None, "language": "fi"},
            {"text": "Diese Schuhe sind wirklich schlecht verarbeitet."},
            {"text": "", "language": "en"},
        ]
    )
    assert [answer["label"] for answer in answers] == ["positive", None, "negative", "neutral"]
    assert answers[1]["score"] is None
    assert answers[0]["score"] > 0 > answers[2]["score"]


def test_a_table_is_evaluated(run, tmp_path):
    rows = "Sentence;Sentiment\nI love it;POS\nI hate it;negative\nIt is awful;positive\n"
    (tmp_path / "rows.csv").write_text(rows, encoding="utf-16")
    result = json.loads(run("sentiment", "rows.csv", "--evaluate", "--language", "en"))
    assert (result["sentences"], result["macro_f1"]) == (3, 0.667)


@pytest.mark.parametrize("labels", [("positive", "negative", "neutral"), ("positive", "negative")])
def test_training_teaches_new_words_and_a_new_language(sentiment, slang, labels):
    rows = [row for row in slang if row["label"] in labels]
    assert sentiment(rows, "--evaluate")[0]["unjudged"] == len(rows)
    assert sentiment(rows, "--train", "own.npz")[0]["macro_f1"] == 1
    asked = [{"text": "blarg", "language": "fi"}, {"text": "I love it", "language": "en"}]
    assert [a["label"] for a in sentiment(asked, "--model", "own.npz")] == ["negative", "positive"]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([{"text": "a"}, ["b"]], [], "line 2, is no JSON object"),
        ([{"target": "a"}], [], "line 1, has no text"),
        ([{"text": "a", "language": "English"}], [], "Give a code"),
        ([{"text": "a" * 100_001}], [], "more than 100,000"),
        ([{"text": "a", "label": 4}], ["--evaluate"], "has the label '4'"),
        ([{"text": "a", "label": "pos"}], ["--train", "m.npz"], "at least 20"),
        ([{"text": "a"}], ["--train", "rows.jsonl"], "ends in .npz"),
        ([{"text": "a"}], ["--model", "bultin"], "no sentiment model 'bultin'"),
        ([{"text": "a"}], ["--model", "rows.jsonl"], "is no sentiment model"),
    ],
)
def test_bad_input_is_explained(sentiment, rows, options, message):
    with pytest.raises(InputError, match=message):
        sentiment(rows, *options)


def test_a_model_of_a_later_format_is_refused(sentiment):
    np.savez("later.npz", format=99)
    with pytest.raises(InputError, match="format 99"):
        sentiment([{"text": "a"}], "--model", "later.npz")


@pytest.fixture(scope="module")
def shipped():
    arrays = read_arrays(BUILTIN_FILE)
    parts = Weights(arrays), WordPolarities(arrays, "en"), arrays["polarity_weights"]
    return LinearModel(arrays, "en"), *parts


SAID = "is not very good , but the police said it was worse than Puma of the xqz ? !".split(" ")  # noqa: SIM905


@given(
    words=st.lists(st.sampled_from(SAID), max_size=20),
    target=st.sampled_from([None, "Puma", "of the", "?"]),
)
def test_the_linear_model_applies_the_features_that_it_was_trained_on(shipped, words, target):
    model, weights, polarities, polarity_weights = shipped
    opinions = Opinions(Statement.about(" ".join(words), target), "en")
    expected = weights.logits(word_features(opinions))
    expected += polarities.features(opinions) @ polarity_weights
    assert model.weighed(opinions) == pytest.approx(complex(*expected), abs=1e-4)


def test_a_model_trained_with_the_first_release_still_answers(sentiment, slang):
    sentiment(slang, "--train", "own.npz")
    np.savez("old.npz", **{**read_arrays(Path("own.npz")), "format": 1})
    assert sentiment(slang[:1], "--model", "old.npz")[0]["label"] == slang[0]["label"]


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        (
            "en",
            "My Acme boots are Light, warm and not very durable.",
            ["Light", "warm", "not very durable"],
        ),
        ("en", "The sturdy 12-inch Acme came with a lovely case.", ["sturdy"]),
        ("en", "Acme's service has been terrible.", ["terrible"]),
        ("en", "A new Acme study says the weather is awful.", []),
        ("en", "The shops on Acme are excellent.", []),
        ("en", "If the food is good, Acme will sell it.", []),
        ("en", "Is it true that Acme is expensive?", []),
        ("de", "Die Schuhe von Acme sind sehr bequem, das Wetter war schlecht.", ["bequem"]),
        ("fr", "Une Acme confortable pour une belle journée.", ["confortable"]),
        ("sv", "Acme är bra.", ["bra"]),
    ],
)
def test_describing_words_describe_the_target(sentiment, language, text, words):
    assert sentiment([{"text": text, "target": "Acme", "language": language}])[0]["words"] == words
