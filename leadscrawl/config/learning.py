"""How sites are learned, and learned again."""

from pydantic import Field

from leadscrawl.config.section import Section


class LearningSettings(Section):
    # n, k, m and p are named as in D5.4 section 3.3.1.
    n: int = Field(5, ge=1)  # a site is learned once it has more pages than this
    k: int = Field(120, ge=2)  # pages that a model is learned from
    m: int = Field(40, ge=1)  # pages drawn for the decision whether it is a shop
    p: float = Field(0.3, ge=0, le=1)  # the share of them that must look like a shop's
    max_age_days: float = Field(30, gt=0)
    drift: float = Field(0.2, gt=0, le=1)  # a fall in fit or price fill rate that relearns
