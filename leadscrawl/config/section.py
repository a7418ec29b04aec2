"""The base of every group of settings."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """Refuses unknown keys, so that a misspelt setting is reported rather than ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True)
