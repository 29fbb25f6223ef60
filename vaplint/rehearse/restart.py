"""Restarts or upgrades the API server with the CRDs installed, and watches what happens."""

import time
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

from vaplint.boot.calls import crd_manifest
from vaplint.model.cluster import Cluster
from vaplint.model.requests import BootRequest
from vaplint.rehearse.assets import Assets
from vaplint.rehearse.control_plane import ControlPlane, control_plane
from vaplint.rehearse.results import Event, Restart
from vaplint.rehearse.sender import CRDS, Sender
from vaplint.rehearse.staging import stage
from vaplint.settings.versions import show

# With few CRDs the first discovery usually comes after they are served. Real clusters have many.
OTHER_CRDS = 200
ATTEMPTS = 4
WATCH_SECONDS = 75  # a start-up hook gives up after 60 s
_CALM_SECONDS = 6
_PROBES = 4


def rehearse_restart(
    cluster: Cluster, watched: Sequence[BootRequest], before: Assets, after: Assets, tell: Callable[[str], None]
) -> Restart:
    """Discovery is a race. While `watched` should be denied and nothing is, the restart is tried again."""
    for attempt in range(1, ATTEMPTS + 1):
        restart = Restart(show(before.version), _once(cluster, watched, before, after, tell), attempt)
        if not watched or restart.exited or any(event.what == "denied" for event in restart.events):
            break
    return restart


def _once(
    cluster: Cluster, watched: Sequence[BootRequest], before: Assets, after: Assets, tell: Callable[[str], None]
) -> tuple[Event, ...]:
    tell(f"starting kube-apiserver {show(before.version)}, with the CRDs and {OTHER_CRDS} others")
    with control_plane(before) as plane:
        add_other_crds(plane)
        staged = stage(plane, cluster, with_crds=True)
        tell(f"restarting as {show(after.version)}, and watching for up to {WATCH_SECONDS} s")
        ids = {request.id for request in _most_telling(watched)}
        return watch_start(plane, after, staged.sender, [r for r in staged.requests if r.id in ids])


def _most_telling(requests: Sequence[BootRequest]) -> list[BootRequest]:
    """A few that every restart sends, the worst first, and no two alike."""
    distinct: dict[tuple[str, str], BootRequest] = {}
    for request in sorted(requests, key=lambda r: (r.when != "restart", r.impact != "fatal", r.resource != "leases")):
        distinct.setdefault((request.resource, request.namespace), request)
    return list(distinct.values())[:_PROBES]


def add_other_crds(plane: ControlPlane) -> None:
    for number in range(OTHER_CRDS):
        plane.client.send("POST", CRDS, crd_manifest(f"g{number}.rehearsal.example", "items", "Item", ["v1"], True))


def watch_start(
    plane: ControlPlane, assets: Assets, sender: Sender, probes: Sequence[BootRequest], seconds: float = WATCH_SECONDS
) -> tuple[Event, ...]:
    plane.start(assets=assets)
    start = time.time()
    events: list[Event] = []
    denied: set[BootRequest] = set()
    ready, last_change = False, 0.0
    while (now := time.time() - start) < seconds and not plane.has_exited:
        before = len(events)
        if not ready and plane.is_ready():
            ready = True
            events.append(Event(time.time() - start, "ready"))
        for request in probes:
            reply = sender.send(request)
            if reply.result == ("admitted" if request in denied else "denied"):
                denied ^= {request}
                events.append(Event(time.time() - start, "denied" if request in denied else "admitted", str(request)))
        last_change = now if len(events) > before else last_change
        if ready and not denied and now - last_change > _CALM_SECONDS:
            break
        time.sleep(0.25)
    now = time.time() - start
    state = "ready" if ready else "not ready"
    last = (
        Event(now, "exited", plane.last_words())
        if plane.has_exited
        else Event(now, "ended", f"it runs, and is {state}")
    )
    return (*sorted((*events, *_own_writes(plane, start))), last)


def _own_writes(plane: ControlPlane, start: float) -> Iterator[Event]:
    """When the API server's own writes of each kind began and ceased to be denied."""
    denied: set[str] = set()
    for event in plane.audit_events():
        if event["user"].get("username") != "system:apiserver" or "objectRef" not in event:
            continue
        status = event.get("responseStatus", {})
        refused = any(text in status.get("message", "") for text in ("denied request", "failed calling webhook"))
        what = f"the API server's own {event['verb']} of {event['objectRef'].get('resource')}"
        if refused != (what in denied) and (refused or status.get("code", 500) < 300):
            denied ^= {what}
            at = datetime.fromisoformat(event["stageTimestamp"]).timestamp() - start
            yield Event(at, "denied" if refused else "admitted", what)
