"""The table of entries in docs/charts.md."""

from pathlib import Path

from vaplint.engines.charts.entries import entry_ids, read_entry

DOCS = Path(__file__).parents[2] / "docs" / "charts.md"
_HEAD = "| chart | versions checked | gates registered at run time |\n|---|---|---|\n"


def with_current_table(text):
    """The table is the last thing in the file."""
    rows = (
        f"| [{', '.join(entry['names'])}]({entry['upstream']}) | {', '.join(entry['checked']) or 'none'} "
        f"| {'yes' if entry.get('runtime') else 'no'} |\n"
        for entry in map(read_entry, entry_ids())
    )
    return text.partition(_HEAD)[0] + _HEAD + "".join(rows)
