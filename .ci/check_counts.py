"""Fails unless iai-callgrind counted instructions for every variant in these run records."""
import json
import sys

for path in sys.argv[1:]:
    with open(path, encoding="utf-8") as file:
        record = json.load(file)
    if "iai-callgrind" not in (record["machine"]["counter"] or "") or record["notes"]:
        sys.exit(f"{path}: counting did not go well: {record['notes']}")
    for run in record["problems"]:
        cells = [cell for board in run["boards"] for cell in board["cells"]]
        counted = {cell["contender"] for cell in cells if cell["counts"] and cell["counts"]["instructions"] > 0}
        uncounted = {contender["name"] for contender in run["contenders"]} - counted
        if uncounted:
            sys.exit(f"{path}: no instruction counts for {sorted(uncounted)}")
        print(f"{run['name']}: instructions counted for all {len(counted)} variants")
