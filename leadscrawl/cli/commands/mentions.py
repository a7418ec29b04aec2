"""`mentions`: correct a verdict, or say that a mention is not about your brand."""

from typing import Annotated, Literal

import typer

from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.cli.terminal import note, print_json, print_table

_SHOWN = ("id", "time", "keyword", "verdict", "text", "url")


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Correct what was found of your keywords.", no_args_is_help=True)
    for command in (correct, corrections, undo):
        group.command()(command)
    app.add_typer(group, name="mentions")


def correct(
    mention: Annotated[str, typer.Argument(help="Its id, from 'leadscrawl report sentences'.")],
    verdict: Annotated[Literal["positive", "neutral", "negative", "unrelated"], typer.Argument()],
    sentence: Annotated[
        int | None,
        typer.Option(metavar="N", help="Which of its sentences.  [default: its snippet's]"),
    ] = None,
    store: StoreOption = None,
) -> None:
    """Give a sentence your own verdict, or mark a mention as unrelated to your brand."""
    from leadscrawl.ingest.mention_decisions import correct_mention

    with opened(store) as (open_store, _):
        correction = correct_mention(open_store, mention, verdict, sentence)
    note(f'Now {verdict}: "{correction.text}"')
    note(f"To take it back: leadscrawl mentions undo {correction.id}")


def corrections(
    store: StoreOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line each.")] = False,
) -> None:
    """List your corrections, newest first."""
    from leadscrawl.records.base import plain
    from leadscrawl.records.mentions import MentionCorrection

    with opened(store) as (open_store, _):
        rows = [plain(each) for each in open_store.scan(MentionCorrection, order=["-time"])]
    if as_json:
        for row in rows:
            print_json(row)
    elif rows:
        print_table(list(_SHOWN), [[row[name] for name in _SHOWN] for row in rows])
    else:
        note("Nothing was corrected. See 'leadscrawl mentions correct --help'.")


def undo(
    correction: Annotated[str, typer.Argument(help="Its id, from 'mentions corrections'.")],
    store: StoreOption = None,
) -> None:
    """Take a correction back."""
    from leadscrawl.decisions.keywords import watched
    from leadscrawl.ingest.mention_decisions import undo_correction

    with opened(store) as (open_store, config):
        names = {keyword.name for keyword in watched(open_store, config)}
        undone = undo_correction(open_store, correction, names)
    note(f'No longer marked {undone.verdict}: "{undone.text}"')
