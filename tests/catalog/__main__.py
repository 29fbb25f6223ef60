"""Renders a chart's released versions with helm, and compares them with its entry in rules/charts/."""

import argparse
import difflib
import json
import sys
import tempfile
from pathlib import Path

import yaml

from tests.catalog.facts import RECORDED, cases, digest, facts_of, predicted
from tests.catalog.render import Failed, extract, render
from tests.catalog.table import DOCS, with_current_table
from vaplint.engines.charts.entries import entry_ids, read_entry


def compare(entry, version, checkout, only):
    """Prints each difference. Returns the digests of the real renderings, and the number of differences."""
    digests, shown, differences = {}, set(), 0
    with tempfile.TemporaryDirectory() as folder:
        chart = extract(entry, version, checkout, Path(folder))
        for label, release in cases(entry, version).items():
            if only not in label:
                continue
            try:
                real = facts_of(entry, render(entry, chart, release), release.namespace)
            except Failed as error:
                if label == "defaults":
                    raise
                # A chart may refuse a value that it does not know yet. No cluster gets such a release.
                print(f"{version} {label}: helm refuses it: {str(error).splitlines()[0]}")
                digests[label] = None
                continue
            digests[label] = digest(real)
            own = facts_of(entry, predicted(entry, release), release.namespace)
            if own != real:
                differences += 1
                lines = list(difflib.unified_diff(*(yaml.dump(f).splitlines() for f in (own, real)), "entry", "helm"))
                changes = tuple(line for line in lines if line[0] in "+-")
                print(f"{version} {label}:", "differs as above" if changes in shown else "\n".join(["differs", *lines]))
                shown.add(changes)
    print(f"{version}: {len(digests)} renderings, {differences} differ")
    return digests, differences


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.catalog", description=__doc__)
    parser.add_argument("chart", nargs="?", choices=entry_ids())
    parser.add_argument("checkout", nargs="?", help="a git repository of the chart, or a folder of charts by version")
    parser.add_argument("--version", action="append", help="this version, in place of the entry's checked versions")
    parser.add_argument("--only", default="", help="only the cases with this in their label, such as defaults")
    parser.add_argument("--record", action="store_true", help="keep the facts for the tests to replay")
    parser.add_argument("--docs", action="store_true", help="rewrite the table in docs/charts.md")
    options = parser.parse_args()
    if options.docs:
        DOCS.write_text(with_current_table(DOCS.read_text()))
        return 0
    if not options.checkout or (options.record and options.only):
        parser.error("give a chart and its checkout; --record needs all the cases")
    entry, path = read_entry(options.chart), RECORDED / f"{options.chart}.json"
    try:
        results = {v: compare(entry, v, options.checkout, options.only) for v in options.version or entry["checked"]}
    except Failed as error:
        parser.exit(2, f"{error}\n")
    if options.record:
        recorded = json.loads(path.read_text()) if path.exists() else {}
        recorded |= {version: digests for version, (digests, _) in results.items()}
        path.write_text(json.dumps({v: recorded[v] for v in entry["checked"] if v in recorded}, indent=1) + "\n")
    return int(any(differences for _, differences in results.values()))


if __name__ == "__main__":
    sys.exit(main())
