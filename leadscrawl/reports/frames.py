"""A result as a pandas data frame."""

from collections.abc import Iterable, Mapping
from typing import Any

from leadscrawl.errors import MissingExtraError
from leadscrawl.records.base import ColumnType
from leadscrawl.store.query import Row

_DTYPES: dict[ColumnType, str] = {
    "integer": "Int64",
    "float": "float64",
    "money": "float64",  # pandas can neither plot nor average decimals
    "boolean": "boolean",
    "time": "datetime64[ms, UTC]",
    "keyword": "string",
    "text": "string",
}


def data_frame(columns: Mapping[str, ColumnType], rows: Iterable[Row]) -> Any:
    """Each column has its type even if there is no row, or a value is missing."""
    try:
        import pandas  # type: ignore[import-untyped, import-not-found, unused-ignore]
    except ImportError:
        raise MissingExtraError("A data frame", "pandas") from None

    frame = pandas.DataFrame(list(rows), columns=list(columns), dtype=object)
    return frame.astype(
        {name: _DTYPES[type_] for name, type_ in columns.items() if type_ in _DTYPES}
    )
