"""`sentiment`: score sentences, and train or evaluate a model on labelled ones."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.cli.terminal import note, print_json
from leadscrawl.errors import InputError

if TYPE_CHECKING:
    from leadscrawl.config.analysis import AnalysisSettings
    from leadscrawl.keywords.sentiment.statements import LabelledStatement

CORRECTION_WEIGHT = 8  # times a verdict that was only left standing: enough to overturn the model
_BATCH = 1000  # sentences between two writes of the answers


def register(app: typer.Typer) -> None:
    app.command()(sentiment)


def sentiment(
    file: Annotated[
        Path | None,
        typer.Argument(help="JSON lines, CSV or XLSX with text, target and language; - for stdin."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="M",
            help="builtin, neural, a trained file, or a model's folder or name on the hub.  "
            "[default: analysis.sentiment]",
        ),
    ] = None,
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="Of sentences that name none.  [default: detected]"),
    ] = None,
    evaluate: Annotated[
        bool, typer.Option("--evaluate", help="Compare the answers with the file's labels.")
    ] = False,
    train: Annotated[
        Path | None,
        typer.Option(metavar="OUT", help="Train on the labels, and write the model here."),
    ] = None,
    corrections: Annotated[
        bool,
        typer.Option(
            "--corrections",
            help="Also take the verdicts that you corrected as labels.  [default: without FILE]",
        ),
    ] = False,
    store: StoreOption = None,
) -> None:
    """Print a label and a score for each sentence: its sentiment toward its target."""
    from leadscrawl.batches import batched
    from leadscrawl.config.project import load_config
    from leadscrawl.keywords.descriptors import written_descriptors
    from leadscrawl.keywords.sentiment.loading import LazyJudge
    from leadscrawl.keywords.sentiment.sentences import read_examples, read_statements

    settings = load_config().analysis
    settings = settings.model_copy(update={"sentiment": model or settings.sentiment})
    judge = LazyJudge(settings)
    if train and train.suffix != ".npz":
        raise InputError(f"A model's file ends in .npz. Give --train {train.stem}.npz.")
    if train or evaluate:
        examples = read_examples(file, language) if file else []
        corrected, standing = _from_store(store) if corrections or not file else ([], [])
        if train:
            _train(examples, corrected * CORRECTION_WEIGHT + standing, settings, train)
        else:
            print_json(_evaluation(examples + corrected, settings))
    elif file is None:
        raise InputError("Give a file of sentences, or --train to learn from your corrections.")
    else:
        for batch in batched(read_statements(file, language), _BATCH):
            for statement, answer in zip(batch, judge.judge(batch), strict=True):
                verdict = {"label": answer and answer.label, "score": answer and answer.score}
                print_json({**verdict, "words": written_descriptors(statement)})


def _from_store(store: str | None) -> tuple[list["LabelledStatement"], list["LabelledStatement"]]:
    from leadscrawl.decisions.mention_corrections import corrected_examples, standing_examples

    with opened(store) as (open_store, _):
        if examples := corrected_examples(open_store):
            return examples, standing_examples(open_store)
    raise InputError("No verdict was corrected. See 'leadscrawl mentions correct --help'.")


def _train(
    examples: list["LabelledStatement"],
    stored: list["LabelledStatement"],
    settings: "AnalysisSettings",
    out: Path,
) -> None:
    from leadscrawl.keywords.sentiment.arrays import write_arrays
    from leadscrawl.keywords.sentiment.training import MIN_EXAMPLES, base_of, train

    held = [example for example in examples if example.held_out]
    if not held or len(examples) - len(held) < MIN_EXAMPLES:
        held = []
    taught = [example for example in examples if not (held and example.held_out)] + stored
    write_arrays(out, train(taught, base_of(settings.sentiment)))
    note(f'Trained on {len(set(taught))} sentences. To use it, set analysis.sentiment = "{out}".')
    if held:
        note(f"This is how it does on the {len(held)} that were held aside:")
        print_json(_evaluation(held, settings.model_copy(update={"sentiment": str(out)})))


def _evaluation(
    examples: list["LabelledStatement"], settings: "AnalysisSettings"
) -> dict[str, object]:
    from leadscrawl.keywords.sentiment.loading import LazyJudge
    from leadscrawl.keywords.sentiment.statements import f1_by_label, macro_f1

    answers = LazyJudge(settings).judge([example.statement for example in examples])
    return {
        "sentences": len(examples),
        "unjudged": answers.count(None),
        "macro_f1": round(macro_f1(examples, answers), 3),
        "f1": {label: round(f1, 3) for label, f1 in f1_by_label(examples, answers).items()},
    }
