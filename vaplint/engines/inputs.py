"""What loading must know about each engine."""

from vaplint import engines
from vaplint.model.engines import EngineInputs


def engine_inputs() -> tuple[EngineInputs, ...]:
    return tuple(engine.inputs() for engine in engines.ENGINES)
