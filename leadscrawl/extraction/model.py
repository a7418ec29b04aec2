"""Everything that was learned about one site."""

from collections.abc import Callable
from typing import Any

from pydantic import ValidationError

from leadscrawl.articles.model import ArticleModel
from leadscrawl.errors import InputError
from leadscrawl.extraction.model_formats import FORMAT_VERSION, upgraded
from leadscrawl.kinds.model import Profile
from leadscrawl.records.learned import Learned
from leadscrawl.shops.lists.model import ListModel
from leadscrawl.shops.model import ShopModel
from leadscrawl.sites.metadata import SiteMetadata
from leadscrawl.wrappers.model import Template


class SiteModel(Learned):
    format: int = FORMAT_VERSION
    site: str
    version: int = 0
    profile: Profile = Profile()
    metadata: SiteMetadata = SiteMetadata()
    shop: ShopModel | None = None
    lists: ListModel | None = None
    articles: ArticleModel | None = None
    templates: tuple[Template, ...] = ()
    taught: dict[str, dict[str, str]] = {}  # template id: a product's field: the wrapper field's id

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def __reduce__(self) -> tuple[Callable[[object], "SiteModel"], tuple[object]]:
        return SiteModel.from_json, (
            self.model_dump(mode="json"),
        )  # without what its parts have compiled

    @classmethod
    def from_json(cls, data: object) -> "SiteModel":
        stamped = data.get("format") if isinstance(data, dict) else None
        if isinstance(stamped, int) and stamped > FORMAT_VERSION:
            raise InputError(
                f"The model has format {stamped}, and this leadscrawl reads up to "
                f"{FORMAT_VERSION}. Upgrade leadscrawl."
            )
        try:
            return cls.model_validate(upgraded(data))
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(
                f"The model is damaged at {'.'.join(map(str, first['loc']))}: {first['msg']}. "
                "Run 'leadscrawl retrain --force SITE' to learn it again."
            ) from error
