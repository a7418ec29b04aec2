"""Which stored pages a change of model applies to. All others keep the model of their own time."""

from collections.abc import Iterator

from pydantic import BaseModel

from leadscrawl.records.readings import Visit
from leadscrawl.records.state import Site
from leadscrawl.store.query import In, Is, Not, Where


class Rereading(BaseModel):
    """Stored with the site in the same step as the change, until the replay has ended."""

    everything: bool = False  # a first model, or a user's rollback
    runs: list[str] = []  # those that it was learned in
    templates: list[str] = []  # earlier models' templates, whose pages it reads better
    unfitted: bool = False  # it reads better the pages that no earlier template fitted

    @classmethod
    def of(cls, site: Site) -> "Rereading":
        return cls.model_validate(site.to_reread or {})

    def joined(self, other: "Rereading") -> "Rereading":
        return Rereading(
            everything=self.everything or other.everything,
            runs=sorted({*self.runs, *other.runs}),
            templates=sorted({*self.templates, *other.templates}),
            unfitted=self.unfitted or other.unfitted,
        )

    def outdoes(self, visit: Visit) -> bool:
        """Whether the new model's reading replaces the old one in all of the page's history."""
        return self.everything or visit.template in self.templates

    def queues(self, site: Site) -> Iterator[Where]:
        """Conditions on the visits that are still to be read with the site's model."""
        others = [Is("site", site.id), Not(Is("model", site.model))]
        if self.everything:
            yield others
            return
        if self.runs:
            yield [*others, In("run", self.runs)]
        if self.templates:
            yield [*others, In("template", self.templates)]
        if self.unfitted:
            yield [*others, Is("template", None), Not(Is("page", None))]
