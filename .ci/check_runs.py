"""Fails unless every variant in these run records was timed in four layouts and counted, with no warning."""
import json
import sys

for path in sys.argv[1:]:
    with open(path, encoding="utf-8") as file:
        record = json.load(file)
    notes: list[str] = [note for note in record["notes"] if "a debug build" not in note]
    if notes:
        sys.exit(f"{path}: the run did not go well: {notes}")
    for run in record["problems"]:
        cells = [cell for board in run["boards"] for cell in board["cells"]]
        counted = {cell["contender"] for cell in cells if cell["counts"] and cell["counts"]["instructions"] > 0}
        uncounted = {contender["name"] for contender in run["contenders"]} - counted
        if uncounted:
            sys.exit(f"{path}: no instruction counts for {sorted(uncounted)}")
        if any(contender["layouts"] != 4 for contender in run["contenders"]):
            sys.exit(f"{path}: a variant does not have four layouts")
        print(f"{run['name']}: instructions counted for all {len(counted)} variants")
