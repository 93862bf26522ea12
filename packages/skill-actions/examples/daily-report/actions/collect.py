"""Prints, as JSON, one day's git commits and its entries from the files under ./logs. Either may be absent."""

import json
import shutil
import subprocess
import sys
from pathlib import Path


def commits_of(date):
    """Nothing where there is no git, no repository or no commit yet."""
    if not shutil.which("git") or subprocess.run(["git", "rev-parse", "HEAD"], capture_output=True).returncode:
        return []
    day = [f"--since={date} 00:00:00", f"--until={date} 23:59:59"]
    return subprocess.check_output(["git", "log", *day, "--format=%h %an: %s", "--", "."], text=True).splitlines()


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
print(json.dumps({"date": date, "commits": commits_of(date), "entries": list(entries_of(date))}, ensure_ascii=False))
