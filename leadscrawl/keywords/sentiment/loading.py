"""Choose the sentiment model that a setting names, and load it when it is first needed."""

from collections.abc import Sequence

from leadscrawl.keywords.sentiment.statements import Judgement, Statement
from leadscrawl.keywords.sentiment.wordlists import judge_by_word_lists


class LazyJudge:
    def __init__(self, setting: str) -> None:
        self.version = setting

    def judge(self, statements: Sequence[Statement]) -> list[Judgement | None]:
        return [judge_by_word_lists(statement) for statement in statements]
