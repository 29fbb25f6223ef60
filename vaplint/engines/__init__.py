"""The table of engines. To add an engine, write a package that defines `ENGINE` and list it here."""

from vaplint.engines import capsule, charts, gatekeeper, kubewarden, kyverno
from vaplint.engines.engine import Engine
from vaplint.model.cluster import Objects
from vaplint.model.config import ClusterSettings
from vaplint.model.gates import Generated
from vaplint.model.snapshot import Snapshot

ENGINES: tuple[Engine, ...] = (
    charts.ENGINE,
    gatekeeper.ENGINE,
    kyverno.ENGINE,
    kubewarden.ENGINE,
    capsule.ENGINE,
)


def engine_of(made: Generated) -> Engine:
    return next(engine for engine in ENGINES if engine.name == made.by)


def with_generated(source: Snapshot, objects: Objects, settings: ClusterSettings) -> Objects:
    """Returns the objects together with all that the engines and their charts add to them."""
    for engine in ENGINES:
        objects = engine.generate(source, objects, settings)
    return objects
