"""Find the wrapper fields that hold a product's name, price and other roles."""

from collections.abc import Sequence

from leadscrawl.shops.model import ShopModel
from leadscrawl.wrappers.model import Sample


def learn_shop(products: Sequence[Sample]) -> ShopModel:
    return ShopModel()
