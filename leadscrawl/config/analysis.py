"""What is looked for in pages: keywords, sentiment and plugins."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator, model_validator

from leadscrawl.config.section import Section

MAX_KEYWORDS = 10_000
MAX_PHRASES = 100  # in each list of one keyword
MAX_PHRASE_LENGTH = 100


def _phrase(text: str) -> str:
    phrase = " ".join(text.split())
    if len(phrase) > MAX_PHRASE_LENGTH:
        raise ValueError(f"'{phrase[:30]}...' is longer than {MAX_PHRASE_LENGTH} characters")
    if not any(character.isalnum() for character in phrase):
        raise ValueError(f"'{phrase}' has no letter or digit to look for")
    return phrase


Phrase = Annotated[str, AfterValidator(_phrase)]
Phrases = Annotated[tuple[Phrase, ...], Field(max_length=MAX_PHRASES)]


class Keyword(Section):
    name: Phrase
    aliases: Phrases = Field((), description="Other spellings, which count as the keyword.")
    exclude: Phrases = Field((), description="Words that show another meaning is meant.")
    require: Phrases = Field((), description="Words of which the page must have one.")
    case_sensitive: bool = Field(False, description="Match only in the given letter case.")
    inflect: bool = Field(True, description="Also match plurals and grammatical cases.")

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str) else given

    @field_validator("aliases", "exclude", "require", mode="before")
    @classmethod
    def _from_one(cls, given: Any) -> Any:
        return (given,) if isinstance(given, str) else given


class AnalysisSettings(Section):
    sentiment: str = Field(
        "builtin",
        min_length=1,
        description="'builtin', 'neural', 'off', a trained model's file, "
        "or a classifier's folder or name on the model hub.",
    )
    sentiment_languages: tuple[Annotated[str, Field(pattern="^[a-z]{2,3}$")], ...] = Field(
        (), description="Judge only these languages; by default, all that the model knows."
    )
    sentiment_pairs: bool = Field(
        False, description="Your own classifier takes the sentence and the target as a pair."
    )
    plugins: tuple[str, ...] = Field(
        (), description="Your own plugins, each as 'file.py:name' or 'module:name'."
    )
