"""Which keys and value types of our saved objects occur in no real export of Kibana's.

python benchmarks/kibana_shapes.py FOLDER

Fails if any does, apart from those of the features listed here.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from leadscrawl.kibana.objects import ndjson

# Features that the exports at hand do not use.
UNSEEN = (
    "secondaryFields",
    "multi_terms",
    "last_value",
    "rangeSlider",
    "alphabetical",
    "interval: w",
)
# Tables whose keys are ids, and the keys whose value decides what stands beside them.
BY_ID = ("layers", "columns", "panelsJSON")
KINDS = ("type", "visualizationType", "operationType")
ENUMERATIONS = (*KINDS, "dataType", "scale", "interval", "shape", "searchTechnique", "language")


def shapes(value: object, path: str = "", key: str = "") -> Iterator[str]:
    if isinstance(value, str) and key.endswith("JSON"):
        value = json.loads(value)
    if isinstance(value, dict):
        kind = next((f"<{value[name]}>" for name in reversed(KINDS) if name in value), "")
        # A column is the same in any chart, and Lens's state the same in any dashboard.
        start = kind if "operationType" in value else path + kind
        for name, member in value.items():
            shown = "*" if key in BY_ID else name
            yield from shapes(member, f"{start}.{shown}", shown)
    elif isinstance(value, list):
        for member in value:
            yield from shapes(member, f"{path}[]")
    else:
        yield f"{path}: {value if key in ENUMERATIONS else type(value).__name__}"


def main(folder: Path) -> None:
    lines = [line for path in folder.glob("*.ndjson") for line in path.read_text().splitlines()]
    real = {shape for line in lines for shape in shapes(json.loads(line))}
    # Lens keeps a minimum or maximum as it does an average, which the exports have.
    text = re.sub(r'(?<=operationType\\": \\")(min|max)', "average", ndjson("leadscrawl"))
    ours = {shape for line in text.splitlines() for shape in shapes(json.loads(line))}
    new = sorted(shape for shape in ours - real if not any(name in shape for name in UNSEEN))
    print(f"{len(ours & real)} of {len(ours)} shapes occur in the exports", *new, sep="\n")
    sys.exit(bool(new))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
