"""The chart catalog: what well-known charts install, by version and values, for runs that cannot render them."""

from typing import TYPE_CHECKING

from vaplint.engines.charts.entries import find_entry
from vaplint.engines.engine import Engine
from vaplint.model.cluster import Objects
from vaplint.model.config import ClusterSettings
from vaplint.model.engines import EngineInputs, PredictedOrigin, Prediction
from vaplint.model.gates import Generated, Webhook
from vaplint.model.releases import ChartRelease
from vaplint.model.snapshot import Snapshot

if TYPE_CHECKING:
    from vaplint.engines.webhook_editor import WebhookEditor

_NAME = "Helm"


def _predict(release: ChartRelease) -> Prediction | None:
    match = find_entry(release)
    if match is None:
        return None
    from vaplint.engines.charts.predict import predict

    return predict(match, release)


def _generate(source: Snapshot, objects: Objects, settings: ClusterSettings) -> Objects:
    """The objects arrive while loading, as a rendered chart's do. This only tells each webhook of its release."""
    if not any(isinstance(webhook.place.document.origin, PredictedOrigin) for webhook in objects.webhooks):
        return objects
    from vaplint.engines.charts.remedies import with_releases

    return with_releases(objects, _NAME)


def _webhook_editor(webhook: Webhook, made: Generated) -> "WebhookEditor":
    from vaplint.engines.charts.remedies import ValuesEditor

    return ValuesEditor(webhook, webhook.place)


ENGINE = Engine(
    name=_NAME,
    inputs=lambda: EngineInputs(
        gate_kinds={}, models_chart=lambda release: find_entry(release) is not None, predict=_predict
    ),
    generate=_generate,
    webhook_editor=_webhook_editor,
)
