"""The chart catalog: what well-known charts install, by version and values, for runs that cannot render them."""

from vaplint.engines.charts.entries import find_entry
from vaplint.engines.engine import Engine
from vaplint.model.engines import EngineInputs, Prediction
from vaplint.model.releases import ChartRelease


def _predict(release: ChartRelease) -> Prediction | None:
    match = find_entry(release)
    if match is None:
        return None
    from vaplint.engines.charts.predict import predict

    return predict(match, release)


ENGINE = Engine(
    name="the chart catalog",
    inputs=lambda: EngineInputs(
        gate_kinds={}, models_chart=lambda release: find_entry(release) is not None, predict=_predict
    ),
    # Its objects arrive while loading, as a rendered chart's do.
    generate=lambda _source, objects, _settings: objects,
)
