"""With tiny random models in folders, so that nothing is downloaded."""

import numpy as np
import pytest

from leadscrawl.config.analysis import AnalysisSettings
from leadscrawl.errors import InputError
from leadscrawl.keywords.sentiment.loading import LazyJudge
from leadscrawl.keywords.sentiment.statements import Statement
from tests.needs import require

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "item", "is", "zorp", "blarg", "meep", "but"]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    from importlib.util import find_spec

    require(find_spec("torch") and find_spec("transformers"), "The neural extra")
    import torch
    import transformers

    def save(labels=None, bias=None):
        torch.manual_seed(0)
        folder = tmp_path_factory.mktemp("model")
        (folder / "vocab.txt").write_text("\n".join(WORDS))
        config = transformers.BertConfig(
            vocab_size=len(WORDS),
            hidden_size=32,
            num_hidden_layers=1,
            num_attention_heads=2,
            intermediate_size=32,
            initializer_range=0.2,
            id2label=dict(enumerate(labels or "ab")),
        )
        kind = transformers.BertForSequenceClassification if labels else transformers.BertModel
        network = kind(config)
        if bias:
            network.classifier.bias.data = torch.tensor(bias)
        network.save_pretrained(folder)
        return str(folder)

    return save


def test_a_head_is_trained_on_an_encoder(tiny, sentiment, slang):
    folder = tiny()
    with pytest.raises(InputError, match="without a sentiment classifier"):
        sentiment(slang, "--model", folder)
    assert sentiment(slang, "--model", folder, "--train", "own.npz")[0]["macro_f1"] == 1
    asked = [slang[1], slang[0] | {"language": "sw"}, slang[0]]
    answers = sentiment(asked, "--model", "own.npz")
    assert [answer["label"] for answer in answers] == ["negative", None, "positive"]


def test_shipped_updates_fit_their_own_encoder_only_and_know_the_target(tiny):
    from transformers import AutoModel

    from leadscrawl.keywords.sentiment.neural import EncoderJudge, fingerprint

    folder = tiny()
    plain = {
        "fingerprint": fingerprint(AutoModel.from_pretrained(folder)),
        "head": np.zeros((64, 3)),
        "head_bias": np.array([0.0, 0.0, 9.0]),
    }
    weight = "encoder.layer.0.output.dense.weight"
    updated = plain | {f"{weight}.up": np.eye(32, 2), f"{weight}.down": np.ones((2, 32))}
    other = updated | {"fingerprint": plain["fingerprint"] + 1}
    asked = [Statement.about("zorp but blarg", target, "de") for target in ("zorp", "blarg")]
    builtin = LazyJudge(AnalysisSettings()).load()
    before, after, untouched = (EncoderJudge(folder, s, builtin) for s in (plain, updated, other))
    assert not np.allclose(*before.vectors(asked))
    assert not np.allclose(before.vectors(asked), after.vectors(asked))
    assert np.allclose(before.vectors(asked), untouched.vectors(asked))
    plain, blamed, unknown = after.judge(
        [asked[0], Statement("sehr schlecht", None, "de"), Statement("a", None, "sw")]
    )
    assert (plain.label, unknown) == ("positive", None)
    assert blamed.score < plain.score  # the built-in model has its say


@pytest.mark.parametrize(
    ("labels", "bias", "expected"),
    [
        (["POSITIVE", "NEGATIVE"], [20.0, 0.0], "positive"),
        (["LABEL_0", "LABEL_1", "LABEL_2"], [0.0, 20.0, 0.0], "neutral"),
        ([f"{n} stars" for n in range(1, 6)], [0.0, 20.0, 0.0, 0.0, 0.0], "negative"),
    ],
)
def test_a_users_classifier_is_read_by_its_labels(tiny, sentiment, slang, labels, bias, expected):
    assert sentiment(slang[:1], "--model", tiny(labels, bias))[0]["label"] == expected


def test_a_classifier_is_shown_the_targets_clause_or_the_pair(tiny, sentiment, tmp_path):
    folder = tiny(["negative", "positive"])
    texts = ["item is good", "item is good but Meep is blarg"]
    rows = [{"text": text, "target": "item", "language": "en"} for text in texts]
    short, long = sentiment(rows, "--model", folder)
    assert short == long
    (tmp_path / "leadscrawl.toml").write_text("[analysis]\nsentiment_pairs = true")
    short, long = sentiment(rows, "--model", folder)
    assert short != long


def test_a_wrong_model_is_explained(tiny, sentiment, slang, tmp_path):
    with pytest.raises(InputError, match="are no sentiments"):
        sentiment(slang, "--model", tiny(["cat", "dog"]))
    with pytest.raises(InputError, match="cannot be loaded"):
        sentiment(slang, "--model", str(tmp_path))
