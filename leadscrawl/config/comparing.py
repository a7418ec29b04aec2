"""What prices are compared with."""

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from leadscrawl.config.section import Section

Currency = Annotated[str, StringConstraints(pattern="^[A-Za-z]{3}$", to_upper=True)]


class CompareSettings(Section):
    catalogue: str | None = Field(
        None,
        description="A CSV, XLSX or feed of your products, imported whenever it changes.",
    )
    columns: dict[str, str] = Field(
        {}, description='What the catalogue\'s columns are, as { Listino = "rrp EUR" }.'
    )
    encoding: str | None = Field(
        None, description="The catalogue's encoding, where it is not UTF-8 and is guessed wrong."
    )
    reference: Literal["rrp", "map", "price"] | None = Field(
        None, description="Which of the catalogue's prices shops are judged by. Else the first."
    )
    currency: Currency | None = Field(
        None, description="What prices are compared in, and the catalogue's if it names none."
    )
    rates_file: str | None = Field(
        None, description="A table of exchange rates, or one of the ECB's files."
    )
    rates: dict[Currency, Annotated[Decimal, Field(gt=0)]] = Field(
        {}, description="What one unit of 'currency' buys of others, as { USD = 1.08 }."
    )

    @model_validator(mode="after")
    def _rates_have_a_base(self) -> Self:
        if self.rates and not self.currency:
            raise ValueError("rates say what one unit of a currency buys: set 'currency' to it")
        return self
