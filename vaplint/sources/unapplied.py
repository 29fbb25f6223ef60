"""Decides which of the clusters that nothing applies are judged."""

from functools import cache

from vaplint.model.releases import ChartRelease
from vaplint.sources.applied import Applied, Contents
from vaplint.sources.assemble import Arrivals
from vaplint.sources.entries import TEST_VALUES
from vaplint.sources.kinds import Kinds
from vaplint.sources.layout import is_fixture
from vaplint.sources.render.forms import form_of


def worth_judging(clusters: list[Arrivals], gates: Kinds) -> list[Arrivals]:
    """What nothing applies is judged only for the gates that no real cluster gets in that form."""
    real = [own for cluster in clusters if not cluster.doubt for own in cluster.applied if not own.is_tentative]
    judged = {path for own in real for path in own.job.gate_files}
    known = cache(lambda: set(map(form_of, gates.find(Contents(real).objects))))

    installed = cache(lambda: [_form_of_release(own.job.release) for own in real if own.job.release])

    def changes_a_gate(own: Applied) -> bool:
        """Other values or patches can change or switch on a gate whose file is judged elsewhere, or is remote."""
        if own.job.release and _form_of_release(own.job.release) not in installed():
            return True
        if not own.job.runs_tool or not own.job.gate_files or own.job.unread or own.has_failed or not own.rendered:
            return False
        return any(form_of(gate) not in known() for gate in gates.find(own.rendered.objects))

    def adds_a_gate(cluster: Arrivals) -> bool:
        if any(own.job.gate_files - judged for own in cluster.applied):
            return True
        variants = {root.entry.apply for root in cluster.plans[0].roots if root.entry.environment}
        examples = {root.entry.apply for root in cluster.plans[0].roots if is_fixture(root.entry.folders)}
        changes = (
            own.apply in variants or (own.start not in examples and changes_a_gate(own)) for own in cluster.applied
        )
        return cluster.doubt != TEST_VALUES and any(changes)

    kept = [cluster for cluster in clusters if not cluster.doubt or adds_a_gate(cluster)]
    return kept or clusters[:1]


def _form_of_release(release: ChartRelease) -> tuple[str, str, object]:
    return release.chart, release.version, release.value()
