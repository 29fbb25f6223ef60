"""What loading must know about an engine, which is anything that makes gates at run time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from typing import Any, Protocol, runtime_checkable

from vaplint.model.documents import Document, Place
from vaplint.model.locations import KeyPath, Unread
from vaplint.model.records import record
from vaplint.model.releases import ChartRelease


@record
class Prediction:
    """What a release puts into a cluster, worked out without its chart."""

    rendered: tuple[Document, ...]  # what helm would print, as far as judging reads it
    at_run_time: tuple[Document, ...] = ()  # what the chart's controller registers
    assumptions: tuple[str, ...] = ()
    unread: tuple[Unread, ...] = ()
    has_gates: bool = True  # False when no values give this chart a gate


@record(eq=False, kw_only=True)
class EngineInputs:
    # By API group, the kinds from which it makes gates. An empty tuple stands for every kind of that group.
    gate_kinds: Mapping[str, tuple[str, ...]]
    # The other kinds that it reads, such as its own Deployment.
    setting_kinds: tuple[str, ...] = ()
    # The API versions that a cluster serves once the engine is installed.
    api_versions: tuple[str, ...] = ()
    # Says whether this release installs the engine, so that it can be judged without the chart.
    models_chart: Callable[[ChartRelease], bool] = lambda _: False
    # Returns patterns for the dotted keys of the values that switch a part of that chart's gates on or off.
    chart_switches: Callable[[], Sequence[str]] = lambda: ()
    # Returns the objects of a release, or None when the engine does not describe that chart by its objects.
    predict: Callable[[ChartRelease], Prediction | None] = lambda _: None
    # Returns objects that stand in for those at a remote URL, or nothing when the URL is not known.
    stand_ins: Callable[[str], list[dict[str, Any]]] = lambda _: []
    # Returns the kind and name of the object without which this one makes no gate, if there is one.
    depends_on: Callable[[Document], tuple[str, str] | None] = lambda _: None

    # By API group, the kinds to list in a running cluster. An empty tuple stands for every kind of that group.
    live_kinds: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # A dump keeps the whole spec of an object whose API group ends in one of these.
    kept_groups: tuple[str, ...] = ()
    # A dump keeps the annotations that start with one of these.
    kept_annotations: tuple[str, ...] = ()
    # A container belongs to the engine when its image has one of these words in it.
    images: tuple[str, ...] = ()
    # A dump keeps an argument of such a container when this regular expression is found in its lower-cased name.
    kept_arguments: str = ""


@runtime_checkable
class PredictedOrigin(Protocol):
    """The origin of an object of a Prediction."""

    def switches(self, gate: KeyPath) -> list[Place]:
        """Returns where the user's own values set what the gate at these keys, or its failing closed, depends on."""
