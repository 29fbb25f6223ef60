"""Draws a view in columns. What a gate needs stands to its right, and denials return to it along the top."""

import textwrap
from collections.abc import Iterator
from html import escape

from vaplint.model.records import record
from vaplint.report.picture.view import Arrow, Box, View

_COLUMNS = {"gate": 0, "param": 1, "service": 1, "crd": 2, "workload": 2, "capability": 3, "request": 4}
_CHARACTERS = {"request": 56, "capability": 18}
_CHARACTER, _LINE, _PADDING, _GAP_X, _GAP_Y, _LANE = 6.7, 14, 7, 44, 12, 7


@record
class _Frame:
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def middle(self) -> float:
        return self.y + self.height / 2


def draw(view: View) -> str:
    lanes = {box.id: (index + 2) * _LANE for index, box in enumerate(b for b in view.boxes if b.kind == "gate")}
    margin = max(lanes.values(), default=0) + _LANE
    frames = _place(view, margin)
    right = max(frame.right for frame in frames.values())
    width, height = right + margin, max(frame.y + frame.height for frame in frames.values()) + _GAP_Y
    arrows = sorted(view.arrows, key=lambda arrow: arrow.on_cycle)
    parts = [
        f'<svg viewBox="0 0 {width:.0f} {height:.0f}" style="max-width:{width:.0f}px;min-width:{width * 0.7:.0f}px">',
        *(_arrow(arrow, frames, lanes.get(arrow.target), margin, right) for arrow in arrows),
        *(part for box in view.boxes for part in _box(box, frames[box.id])),
        "</svg>",
    ]
    return "\n".join(parts)


def _lines(box: Box) -> list[str]:
    width = _CHARACTERS.get(box.kind, 28)
    return [part for line in box.lines for part in textwrap.wrap(line, width, subsequent_indent=" ", max_lines=4)]


def _place(view: View, margin: float) -> dict[str, _Frame]:
    frames: dict[str, _Frame] = {}
    x = margin

    def wanted_height(box: Box) -> float:
        above = [frames[a.source].middle for a in view.arrows if a.target == box.id and a.source in frames]
        return sum(above) / len(above) if above else float("inf")

    for column in sorted({_COLUMNS[box.kind] for box in view.boxes}):
        boxes = sorted(
            (box for box in view.boxes if _COLUMNS[box.kind] == column),
            key=lambda b: (not b.on_cycle, wanted_height(b)),
        )
        width = max(len(line) for box in boxes for line in _lines(box)) * _CHARACTER + 2 * _PADDING
        y = margin
        for box in boxes:
            frames[box.id] = _Frame(x, y, width, len(_lines(box)) * _LINE + 2 * _PADDING)
            y += frames[box.id].height + _GAP_Y
        x += width + _GAP_X
    return frames


def _arrow(arrow: Arrow, frames: dict[str, _Frame], lane: float | None, margin: float, right: float) -> str:
    source, target = frames[arrow.source], frames[arrow.target]
    y1, y2 = round(source.middle), round(target.middle)
    if lane:
        path = f"M{source.right:.0f} {y1}H{right + lane:.0f}V{margin - lane}H{margin - lane}V{y2}H{target.x}"
    else:
        start, end, bend = (
            (source.right, target.x, _GAP_X / 2) if target.x > source.x else (source.x, target.right, -_GAP_X / 2)
        )
        path = f"M{start:.0f} {y1}C{start + bend:.0f} {y1} {end - bend:.0f} {y2} {end:.0f} {y2}"
    classes = "arrow" + " cycle" * arrow.on_cycle + " possible" * (not arrow.certain)
    return f'<path class="{classes}" data-from="{arrow.source}" data-to="{arrow.target}" d="{path}"/>'


def _box(box: Box, frame: _Frame) -> Iterator[str]:
    yield f'<a class="node {box.kind}{" cycle" * box.on_cycle}" href="#{box.id}" data-id="{box.id}">'
    yield f'<rect x="{frame.x:.0f}" y="{frame.y:.0f}" width="{frame.width:.0f}" height="{frame.height:.0f}" rx="5"/>'
    for number, line in enumerate(_lines(box), 1):
        baseline = frame.y + _PADDING + number * _LINE - 4
        yield f'<text x="{frame.x + _PADDING:.0f}" y="{baseline:.0f}">{escape(line)}</text>'
    yield "</a>"
