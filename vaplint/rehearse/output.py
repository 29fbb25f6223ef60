"""A rehearsal as text or JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from vaplint.model.text import counted, printable
from vaplint.rehearse.results import Rehearsal, Replacement, Trial

_MESSAGE_START = re.compile(r"^.*? is forbidden: |^Internal error occurred: ")


def as_json(rehearsals: Sequence[Rehearsal]) -> str:
    entries = [
        {
            "cluster": rehearsal.cluster,
            "server_version": rehearsal.server_version,
            "requests": [_trial(trial) for trial in rehearsal.trials],
            "disagreements": [trial.request.id for trial in rehearsal.trials if trial.disagrees],
            "refused": rehearsal.refused,
            "restart": rehearsal.restart and {**asdict(rehearsal.restart), "exited": rehearsal.restart.exited},
            "workloads": list(map(asdict, rehearsal.replacements or ())),
        }
        for rehearsal in rehearsals
    ]
    return json.dumps({"schema_version": 1, "rehearsals": entries}, indent=2) + "\n"


def _trial(trial: Trial) -> dict[str, Any]:
    request = trial.request
    return {
        "id": request.id,
        "request": str(request),
        "impact": request.impact,
        "doubt": request.doubt,
        "critical": trial.critical,
        "predicted": trial.predicted,
        "server": trial.reply.result,
        "message": trial.reply.message,
    }


def as_text(rehearsals: Sequence[Rehearsal]) -> str:
    blocks = ("\n".join(map(printable, _lines(rehearsal))) for rehearsal in rehearsals)
    return "\n\n".join(blocks) + "\n"


def _lines(rehearsal: Rehearsal) -> Iterator[str]:
    name = f"cluster {rehearsal.cluster} on " if rehearsal.cluster else ""
    if rehearsal.replacements is not None:
        yield f"{name}kube-controller-manager {rehearsal.server_version}, after the loss of every pod"
        yield from _replacements(rehearsal.replacements, rehearsal.refused)
        return
    yield f"{name}kube-apiserver {rehearsal.server_version}, with paramKinds undiscovered and webhook backends down"
    yield ""
    yield f"{'predicted':<10}{'server':<10}{'impact':<8}request"
    # Other distributions' requests are tried too, but are worth a line only when something happens to them.
    trials = [t for t in rehearsal.trials if not t.request.guessed or t.reply.result == "denied" or t.disagrees]
    yield from _rows(trials)
    yield ""
    yield from (f"not loaded: {reason}" for reason in rehearsal.refused)
    for trial in filter(lambda trial: trial.disagrees, trials):
        yield f"vaplint bug, please report it: {trial.request} was {trial.reply.result}, against the prediction"
    denied = [trial for trial in trials if trial.reply.result == "denied"]
    sent = [trial for trial in rehearsal.trials if trial.reply.result != "not sent"]
    critical, wrong = sum(trial.critical for trial in denied), sum(trial.disagrees for trial in trials)
    yield f"{len(denied)} of {len(sent)} requests denied, {critical} of them critical; {counted(wrong, 'disagreement')}"
    yield from _timeline(rehearsal)


def _replacements(replacements: Sequence[Replacement], refused: Sequence[str]) -> Iterator[str]:
    yield ""
    for own in sorted(replacements, key=lambda own: own.created):
        yield f"{'created' if own.created else 'no pod':<9}{own.workload}"
        if own.message:
            yield f"    {_MESSAGE_START.sub('', own.message)[:400]}"
    yield ""
    yield from (f"not loaded: {reason}" for reason in refused)
    yield f"{sum(not own.created for own in replacements)} of {counted(len(replacements), 'workload')} got no pod"


def _rows(trials: Sequence[Trial]) -> Iterator[str]:
    """The server's message is shown for what every restart needs, and otherwise when it is new."""
    seen = set()
    for trial in sorted(
        trials, key=lambda t: (t.reply.result != "denied", not t.critical, t.request.when, t.request.impact)
    ):
        request = trial.request
        doubt = f" ({request.doubt})" if request.doubt else ""
        yield f"{trial.predicted:<10}{trial.reply.result:<10}{request.impact:<8}{request}{doubt}"
        message = _MESSAGE_START.sub("", trial.reply.message)[:400]
        if message and (message not in seen or (trial.critical and request.when == "restart")):
            seen.add(message)
            yield f"    {message}"


def _any_critical(trials: Sequence[Trial]) -> bool:
    return any(trial.critical and trial.reply.result == "denied" for trial in trials)


def _timeline(rehearsal: Rehearsal) -> Iterator[str]:
    if (restart := rehearsal.restart) is None:
        return
    yield ""
    yield f"restart from {restart.from_version} to {rehearsal.server_version}, with the CRDs installed"
    if restart.attempt > 1:
        yield f"this is attempt {restart.attempt}; the earlier ones discovered the CRDs in time"
    yield from (f"{event.seconds:6.1f} s  {event.what:<9}{event.detail}".rstrip() for event in restart.events)
    if _any_critical(rehearsal.trials) and not any(event.what == "denied" for event in restart.events):
        yield "nothing was denied this time: discovery is a race, and this start won it"
