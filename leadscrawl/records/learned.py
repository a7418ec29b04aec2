"""The base of every part of a site model."""

from pydantic import BaseModel, ConfigDict


class Learned(BaseModel):
    """Immutable, and stored as JSON that a person can read."""

    model_config = ConfigDict(extra="forbid", frozen=True)
