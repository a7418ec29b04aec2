"""Conditions, groups and metrics as SQL. Values only ever travel as parameters."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from leadscrawl.records.base import ColumnType, Record, columns
from leadscrawl.store.query import (
    AnyOf,
    Between,
    Condition,
    Group,
    In,
    Is,
    Metric,
    Not,
    Period,
    Where,
    Words,
    metric_type,
)
from leadscrawl.store.sqlite.schema import READERS, WRITERS, Converter, convert
from leadscrawl.store.terms import sought

_PERIOD_STARTS = {
    "hour": "substr({0}, 1, 13) || ':00:00Z'",
    "day": "substr({0}, 1, 10) || 'T00:00:00Z'",
    "week": "date(substr({0}, 1, 10), '-6 days', 'weekday 1') || 'T00:00:00Z'",
    "month": "substr({0}, 1, 7) || '-01T00:00:00Z'",
}
_FEW = 50
_FUNCTIONS = {"distinct": "count(DISTINCT {0})", "mean": "avg({0})"}


class Query:
    """Builds the clauses of one statement, and collects their parameters in order."""

    def __init__(self, kind: type[Record]) -> None:
        self.kind = kind
        self.parameters: list[Any] = []
        self._has_long_list = False

    def where(self, conditions: Where) -> str:
        self._has_long_list = any(isinstance(c, In) and len(c.values) > _FEW for c in conditions)
        tests = [self._condition(condition) for condition in conditions]
        by_id = [isinstance(c, In) and c.field == "id" for c in conditions]
        if any(by_id):
            # Given the choice, SQLite would go through all of a site rather than a list of ids.
            tests = [test if id else f"+({test})" for test, id in zip(tests, by_id, strict=True)]
        return " WHERE " + " AND ".join(tests) if tests else ""

    def order(self, fields: Sequence[str]) -> str:
        keys = [
            f"{self._column(name.lstrip('-'))}{' DESC' if name[0] == '-' else ''} NULLS LAST"
            for name in fields
        ]
        return f" ORDER BY {', '.join(keys)}, id" if keys else ""

    def aggregation(
        self, where: Where, by: Sequence[Group], metrics: Mapping[str, Metric]
    ) -> tuple[str, list[tuple[str, Converter | None]]]:
        """The statement, and the name and reader of each column that it gives."""
        source = self.kind.table
        selected: list[tuple[str, str, ColumnType]] = []
        for number, group in enumerate(by):
            if isinstance(group, Period):
                start = _PERIOD_STARTS[group.unit].format(self._column(group.field))
                selected.append(("period", start, "time"))
            elif self._type(group) == "keywords":
                source += f" LEFT JOIN json_each({self._column(group)}) AS member{number}"
                selected.append((group, f"member{number}.value", "keyword"))
            else:
                selected.append((group, self._column(group), self._type(group)))
        for name, metric in metrics.items():
            call = _FUNCTIONS.get(metric.function, metric.function + "({0})")
            call = call.format(self._column(metric.field) if metric.field else "*")
            selected.append((name, call, metric_type(self.kind, metric)))
        sql = f"SELECT {', '.join(s[1] for s in selected)} FROM {source}{self.where(where)}"
        if by:
            keys = ", ".join(str(number + 1) for number in range(len(by)))
            sql += f" GROUP BY {keys} ORDER BY {keys}"
        return sql, [(name, READERS.get(type_)) for name, _, type_ in selected]

    def _condition(self, condition: Condition) -> str:
        match condition:
            case Is(field, None):
                empty = "= '[]'" if self._type(field) == "keywords" else "IS NULL"
                return f"{self._column(field)} {empty}"
            case Is(field, value):
                return self._test(field, f"= {self._bind(field, value)}")
            case In(field, values):
                # One parameter however many values there are: SQLite limits their number.
                self.parameters.append(json.dumps([self._spell(field, v) for v in values]))
                return self._test(field, "IN (SELECT value FROM json_each(?))")
            case Between(field, start, end):
                column = self._column(field)
                bounds = [
                    f"{column} {sign} {self._bind(field, bound)}"
                    for sign, bound in ((">=", start), ("<", end))
                    if bound is not None
                ]
                return f"({' AND '.join(bounds) or f'{column} IS NOT NULL'})"
            case Words(text):
                return self._words(text)
            case Not(inner):
                return f"({self._condition(inner)}) IS NOT TRUE"
            case AnyOf(conditions):
                return f"({' OR '.join(map(self._condition, conditions)) or 'FALSE'})"
        raise TypeError(f"{condition!r} is no condition")

    def _words(self, text: str) -> str:
        if not (phrases := sought(text)):
            return "FALSE"
        self.parameters.append(" AND ".join(f'"{phrase}"' for phrase in phrases))
        table = self.kind.table
        # Without the plus, SQLite would look up each listed value with each row that was found.
        row = f"{'+' * self._has_long_list}{table}._row"
        return f"{row} IN (SELECT rowid FROM {table}_search WHERE terms MATCH ?)"

    def _test(self, field: str, test: str) -> str:
        if self._type(field) == "keywords":
            return f"EXISTS (SELECT 1 FROM json_each({self._column(field)}) WHERE value {test})"
        return f"{self._column(field)} {test}"

    def _bind(self, field: str, value: object) -> str:
        self.parameters.append(self._spell(field, value))
        return "?"

    def _spell(self, field: str, value: object) -> Any:
        type_ = self._type(field)
        return value if type_ == "keywords" else convert(WRITERS.get(type_), value)

    def _type(self, field: str) -> ColumnType:
        return columns(self.kind)[field]

    def _column(self, field: str) -> str:
        self._type(field)  # only the schema's own names reach the statement
        return f'{self.kind.table}."{field}"'
