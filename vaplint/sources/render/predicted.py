"""Jobs for the objects that an engine predicts from a chart's version and values."""

from dataclasses import replace

from vaplint.model.documents import Document, dig
from vaplint.model.engines import Prediction
from vaplint.model.releases import ChartRelease
from vaplint.parse import Index
from vaplint.sources.kinds import Emits
from vaplint.sources.render.job import Capabilities, Job, Rendered
from vaplint.sources.setup import Setup


def predict(release: ChartRelease, setup: Setup) -> Prediction | None:
    return next(filter(None, (engine.predict(release) for engine in setup.engines)), None)


def with_predicted(job: Job, setup: Setup) -> Job:
    """Gives the job of a chart that is not rendered the objects that are predicted for it."""
    prediction = predict(job.release, setup) if job.release else None
    if prediction is None:
        return job
    if job.release and job.release.document.stored:
        return Job(key=None)  # a dump has the chart's objects themselves
    objects = Rendered(Index(documents=(*prediction.rendered, *prediction.at_run_time)))
    return replace(
        job,
        render=lambda _: objects,
        release=job.release if prediction.has_gates else None,
        assumptions=prediction.assumptions,
        unread=(*job.unread, *prediction.unread) if prediction.has_gates else prediction.unread,
    )


def as_defined(release: ChartRelease, definition: Document) -> ChartRelease:
    """Gives a release the name, version and addresses that its Chart.yaml states."""
    links = " ".join(str(dig(definition.data, key) or "") for key in ("home", "sources", "icon"))
    return replace(
        release,
        chart=definition.text_at("name"),
        version=definition.text_at("version"),
        repository=f"{release.repository} {links}",
    )


def with_run_time_objects(job: Job, release: ChartRelease, setup: Setup) -> Job:
    """Adds what the controller of a rendered chart registers, which no rendering shows."""
    prediction = predict(release, setup)
    if prediction is None or not prediction.at_run_time:
        return job
    added = prediction.at_run_time

    def render(capabilities: Capabilities) -> Rendered:
        rendered = job.render(capabilities)
        # A chart may ship an empty configuration for its controller to fill in, so both are kept.
        return replace(rendered, objects=Index.of([rendered.objects, Index(documents=added)]))

    emits = Emits(frozenset(d.kind for d in added), frozenset(d.group for d in added))
    return replace(job, render=render, emits=job.emits | emits, shows_gate=True, assumptions=prediction.assumptions)


def or_else(job: Job, predicted: Job) -> Job:
    """Judges a pulled chart by its prediction when it cannot be rendered."""

    def render(capabilities: Capabilities) -> Rendered:
        rendered = job.render(capabilities)
        if rendered.text is None:
            objects = predicted.render(capabilities).objects
            return replace(rendered, objects=objects, unread=(*rendered.unread, *predicted.unread))
        return rendered

    return replace(job, render=render, release=predicted.release and job.release)
