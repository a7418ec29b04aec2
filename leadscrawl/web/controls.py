"""Buttons and fields by which a user changes something, and what an action takes and gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError
from werkzeug.datastructures import FileStorage, MultiDict

from leadscrawl.config.mistakes import explain
from leadscrawl.errors import InputError
from leadscrawl.text import printable

M = TypeVar("M", bound=BaseModel)

MAX_NAME_LENGTH = 100  # of an uploaded file, as it is shown


@dataclass(frozen=True)
class Button:
    """Posts `values` to one of `routes.ACTIONS`. In a form, it posts the fields with them."""

    label: str
    action: str
    values: Mapping[str, str] = field(default_factory=dict)
    look: Literal["primary", "plain", "quiet", "danger"] = "plain"
    key: str = ""  # that presses it, while its item of the review queue is the current one


@dataclass(frozen=True)
class Field:
    """One input of a form. With `choices` it is a list to choose from."""

    name: str
    label: str
    value: str | Sequence[str] = ""
    # "wide" takes a whole row of the form, and "first" starts a new one.
    kind: Literal["text", "wide", "first", "lines", "file", "tick", "ticks"] = "text"
    choices: Mapping[str, str] | None = None
    hint: str = ""
    placeholder: str = ""
    reloads: str = ""  # the URL parameter that a choice sets at once


@dataclass(frozen=True)
class Posted:
    """What a form or a button sent."""

    values: MultiDict[str, str]
    files: MultiDict[str, FileStorage] = field(default_factory=MultiDict)

    def one(self, name: str) -> str:
        """A value without the space around it, or nothing."""
        return self.values.get(name, "").strip()

    def several(self, name: str, separator: str = ",") -> list[str]:
        """The values of a field, also where several were typed into one."""
        given = (part for value in self.values.getlist(name) for part in value.split(separator))
        return list(dict.fromkeys(filter(None, map(str.strip, given))))

    def file(self, name: str) -> tuple[str, bytes]:
        """An uploaded file's name, which is only ever shown, and its content."""
        given = self.files.get(name)
        if not (given and given.filename):
            raise InputError("Choose a file first.")
        return printable(given.filename)[-MAX_NAME_LENGTH:], given.read()


@dataclass(frozen=True)
class Done:
    """What an action tells the user, and where it sends them if not back."""

    message: str = ""
    to: str | None = None
    undo: Button | None = None


@dataclass(frozen=True)
class Refused:
    """An action that was not carried out. Its page is shown again, with what was typed."""

    action: str
    message: str
    values: MultiDict[str, str]


def validated(kind: type[M], given: Mapping[str, object], name: Callable[[str], str] = str) -> M:
    """Settings from a form's values. Raises InputError with each mistake, passed through `name`."""
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        raise InputError(" ".join(map(name, explain(error, kind)))) from None
