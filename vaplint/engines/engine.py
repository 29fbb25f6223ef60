"""All that the other packages know of an engine, which is anything that makes gates at run time."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from vaplint.model.changes import Remedy
from vaplint.model.cluster import Cluster, Objects
from vaplint.model.config import ClusterSettings
from vaplint.model.engines import EngineInputs
from vaplint.model.gates import BoundPolicy, Generated, Webhook
from vaplint.model.records import record
from vaplint.model.snapshot import Snapshot
from vaplint.settings.data import read_rules

if TYPE_CHECKING:
    from vaplint.engines.webhook_editor import WebhookEditor


@record(kw_only=True)
class Recovery:
    """What a runbook must know of an engine that puts its gates back."""

    namespace: str  # in a stock installation
    workloads: tuple[str, ...]  # as kind/name; they must be stopped before a gate is opened
    gate_names: str  # a regular expression that matches the start of its gates' names
    warnings: tuple[str, ...] = ()  # the mistakes that make an outage worse


def recovery_from_rules(name: str) -> Recovery:
    """Reads the `recovery` section of an engine's file in `rules/`."""
    entry = read_rules(name)["recovery"]
    return Recovery(
        namespace=entry["namespace"],
        workloads=tuple(entry["workloads"]),
        gate_names=entry["gate_names"],
        warnings=tuple(entry.get("warnings", ())),
    )


@record(eq=False, kw_only=True)
class Engine:
    """Each part is a function, so that an engine's modules and data are loaded only when they are used."""

    # Reports show this name, and the engine's gates carry it in `Generated.by`.
    name: str
    # Returns the kinds and charts that loading must keep for it.
    inputs: Callable[[], EngineInputs]
    # Returns the objects together with those that the engine adds. It is called for every cluster.
    generate: Callable[[Snapshot, Objects, ClusterSettings], Objects]
    # Returns the remedies for a policy that it made, best first.
    policy_remedies: Callable[[BoundPolicy, Generated, Cluster], Iterator[Remedy]] = lambda *_: iter(())
    # Returns the editor for a webhook that it made, or None when the input has no place for a change.
    webhook_editor: Callable[[Webhook, Generated], "WebhookEditor | None"] = lambda *_: None
    # Returns None when the engine does not put its gates back.
    recovery: Callable[[], Recovery | None] = lambda: None
