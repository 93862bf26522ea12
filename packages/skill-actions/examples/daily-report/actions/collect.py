"""Prints, as JSON, one day's entries from the files under ./logs."""

import json
import sys
from pathlib import Path


def entries_of(date):
    """The lines that hold the date, and every line of a file that is named after it."""
    for path in sorted(Path("logs").rglob("*")):
        if not path.is_file():
            continue
        with path.open(encoding="utf-8-sig", errors="replace") as lines:
            for line in lines:
                if line.strip() and (date in line or date in path.name):
                    yield {"file": path.as_posix(), "text": line.strip()}


date = sys.argv[1]
entries = list(entries_of(date))
result = {"date": date, "entries": entries} if entries else {"error": f"./logs has no entries for {date}"}
print(json.dumps(result, ensure_ascii=False))
