"""The invented products that the demo's shops sell."""

from dataclasses import dataclass
from decimal import Decimal

from leadscrawl.text import words


@dataclass(frozen=True, slots=True)
class Good:
    """A product as its maker knows it, with its recommended price."""

    number: int
    brand: str
    model: str
    type: str  # a key of the shops' wordings, as are colour and material
    colour: str
    material: str | None
    grams: int
    euros: Decimal

    @property
    def slug(self) -> str:
        return "-".join(words(f"{self.brand} {self.model}"))

    @property
    def gtin(self) -> str:
        """In the range that GS1 keeps for use inside a company."""
        digits = f"2000473{self.number:05}"
        total = sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits))
        return f"{digits}{-total % 10}"


GOODS = tuple(
    Good(number, brand, model, type_, colour, material, grams, Decimal(euros))
    for number, (brand, model, type_, colour, material, grams, euros) in enumerate(
        [
            ("Velmora", "Ridge 2", "shoe", "blue", "mesh", 285, "139.90"),
            ("Velmora", "Ridge 3", "shoe", "red", "mesh", 270, "159.90"),
            ("Velmora", "Scree Mid", "shoe", "grey", "leather", 410, "184.50"),
            ("Velmora", "Squall", "jacket", "green", "nylon", 240, "219.00"),
            ("Velmora", "Tern 18", "pack", "black", None, 520, "74.95"),
            ("Oskarn", "Fjell Lite", "shoe", "green", "mesh", 255, "119.00"),
            ("Oskarn", "Moraine", "shoe", "black", "leather", 560, "229.00"),
            ("Oskarn", "Drift", "jacket", "blue", "nylon", 310, "169.95"),
            ("Oskarn", "Haul 45", "pack", "red", "nylon", 1380, "189.00"),
            ("Oskarn", "Summit Down", "jacket", "grey", None, 890, "1049.00"),
            ("Brumby Peak", "Wick", "jacket", "red", "wool", 380, "99.50"),
            ("Brumby Peak", "Day 24", "pack", "green", "nylon", 740, "89.90"),
            ("Brumby Peak", "Creek", "shoe", "grey", "mesh", 300, "94.00"),
            ("Brumby Peak", "Swag 60", "pack", "blue", "nylon", 1900, "249.00"),
            ("Velmora", "Ridge Winter", "shoe", "black", "leather", 365, "179.00"),
        ],
        start=1,
    )
)
BY_SLUG = {good.slug: good for good in GOODS}
