"""Which gates deny which requests."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from vaplint.admission import NamespaceLabels, Verdict, judge, shapes_in_reach
from vaplint.model.findings import Blocked
from vaplint.model.gates import Gate
from vaplint.model.records import record
from vaplint.model.requests import BootRequest, Shape
from vaplint.model.tri import NO, YES
from vaplint.settings.data import system_namespaces


def is_unlikely_delay(request: BootRequest) -> bool:
    """Says whether a denial only causes a delay, in a namespace that the cluster may not have."""
    return request.guessed and request.impact == "delay" and request.namespace not in ("", *system_namespaces())


@record
class Denial:
    request: BootRequest
    verdict: Verdict

    @property
    def certain(self) -> bool:
        return self.verdict.denied is YES and not self.request.doubt

    @property
    def blocked(self) -> Blocked:
        return Blocked(self.request, "certain" if self.certain else "possible")


class Requests:
    """Requests by resource, so that a gate is tried only on those that its rules could match."""

    def __init__(self, requests: Iterable[BootRequest]) -> None:
        self._alike: dict[Shape, list[BootRequest]] = defaultdict(list)
        for request in requests:
            self._alike[request.shape].append(request)
        self._shapes = frozenset(self._alike)

    def denied_by(self, gate: Gate, namespaces: NamespaceLabels, *, up: bool = False) -> Iterator[Denial]:
        in_reach = shapes_in_reach(gate.match.rules, self._shapes)
        for shape in filter(in_reach.__contains__, self._alike):
            for request in self._alike[shape]:
                verdict = judge(gate, request, namespaces, up=up)
                if verdict.denied is not NO:
                    yield Denial(request, verdict)
