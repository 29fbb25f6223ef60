"""One page that works offline: the drawing, and for each box its source lines and remedies."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

from vaplint.model.locations import Location
from vaplint.model.needs import Node
from vaplint.model.text import printable
from vaplint.report.picture.svg import draw
from vaplint.report.picture.view import Box, View
from vaplint.report.style import outcome_of

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>vaplint: what the cluster needs in order to come up</title>
<style>{style}</style>
</head>
<body>
<svg width="0" height="0" aria-hidden="true"><marker id="head" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8"
markerHeight="8" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z"/></marker></svg>
<header><h1>What the cluster needs in order to come up</h1>
<p>An arrow reads “needs”. <b>Red</b> is on a cycle; dashed is only possible.
Choose a box for its source and remedy.</p>
</header>
<main>{drawings}</main>
<aside>{details}</aside>
<script>{script}</script>
</body>
</html>
"""


def render(views: Sequence[View]) -> str:
    drawings = [f"<h2>{_text(view.cluster)}</h2>" * bool(view.cluster) + draw(view) for view in views]
    here = Path(__file__).parent
    return _PAGE.format(
        style=(here / "page.css").read_text(encoding="utf-8"),
        script=(here / "page.js").read_text(encoding="utf-8"),
        drawings="\n".join(drawings) or "<p>No gate denies a boot request.</p>",
        details="\n".join(part for view in views for box in view.boxes for part in _details(box)),
    )


def _text(text: object) -> str:
    return escape(printable(str(text)))


def _details(box: Box) -> Iterator[str]:
    yield f'<section id="{box.id}">'
    yield from _list("What it is", map(_member, box.members))
    yield from _list("Outcome", (_text(f"{f.severity}[{f.rule}]: {outcome_of(f)}") for f in box.findings))
    if box.kind != "gate":
        yield from _list("Where to change it", (_source(finding.location) for finding in box.findings))
    yield from _list("Remedies", (_text(remedy) for finding in box.findings for remedy in finding.remedies))
    yield "</section>"


def _list(title: str, items: Iterable[str]) -> Iterator[str]:
    if unique := list(dict.fromkeys(items)):
        yield f"<div><h3>{title}</h3><ul>{''.join(f'<li>{item}</li>' for item in unique)}</ul></div>"


def _member(node: Node) -> str:
    if request := node.request:
        return _text(f"{request} [{'; '.join(filter(None, (request.impact, request.doubt)))}] {request.effect}")
    return _text(node.label) + (f"<br>{_source(node.place.locate())}" if node.place else "")


def _source(location: Location) -> str:
    return f"<code>{_text(location)}</code> <samp>{_text(location.excerpt.strip())}</samp>"
