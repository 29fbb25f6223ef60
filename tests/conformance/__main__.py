import json
import sys
from pathlib import Path

import click

from tests.conformance.server import run, tally
from vaplint.rehearse.assets import find_assets


@click.command()
@click.argument("folders", nargs=-1)
@click.option("--cases", default=300, help="Gates for each server.")
@click.option("--record", is_flag=True, help="Replace the recorded verdicts.")
def main(folders, cases, record):
    """Compare generated gates with the API server in each of FOLDERS."""
    failed = False
    for assets in map(find_assets, folders or [None]):
        first = assets.version[1] * 1000
        recording, failures = run(assets, range(first, first + cases))
        counts, wrong = tally(recording)
        total = counts.total()
        denied = counts["certain", "D"] + counts["possible", "D"]
        possible = counts["possible", "a"] + counts["possible", "D"]
        print(
            f"{recording['server']}: {len(recording['verdicts'])} gates, {total} verdicts, "
            f"{denied / total:.1%} denied, {possible / total:.1%} possible, {len(wrong)} wrong",
            *failures,
            sep="\n",
            flush=True,
        )
        failed |= bool(wrong)
        if record:
            path = Path(__file__).with_name("recorded") / "{}.{}.json".format(*assets.version)
            path.write_text(json.dumps(recording, indent=0) + "\n")
    sys.exit(failed)


main()
