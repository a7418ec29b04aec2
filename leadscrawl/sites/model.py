"""What was learned about a site as a whole."""

from leadscrawl.records.learned import Learned
from leadscrawl.records.readings import SiteCategory


class Profile(Learned):
    category: SiteCategory = "other"
    evidence: tuple[str, ...] = ()  # why, in words
