"""The pipeline, and the Python API."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from vaplint.boot.plan import check_options
from vaplint.boot.profiles import load_profile
from vaplint.checks import findings_for
from vaplint.checks.loose_ends import loose_ends
from vaplint.engines.inputs import engine_inputs
from vaplint.graph import Analysis
from vaplint.interpret import interpret
from vaplint.model.config import ClusterSettings, Config, Options
from vaplint.model.findings import Finding, Report, Suppressed
from vaplint.settings.config import find_config, load_config
from vaplint.sources import Files, discover
from vaplint.triage.baseline import Baseline
from vaplint.triage.merge import across_clusters, one_per_gate
from vaplint.triage.suppressions import Suppressions

Paths = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]


@dataclass(frozen=True)
class Run:
    report: Report
    analyses: tuple[Analysis, ...]  # one for each cluster
    open_findings: tuple[tuple[Analysis, Finding], ...]  # cluster by cluster, without the suppressed


def check(paths: Paths = ".", options: Options | None = None) -> Report:
    """Lints files and folders. Raises InputError for a bad option, config, profile or baseline."""
    return analyse(paths, options or Options()).report


def analyse(paths: Paths, options: Options, workspace: Files | None = None, *, always_plan: bool = False) -> Run:
    """Unless `always_plan`, a cluster with no gate gets no boot requests, which saves reading the profiles."""
    names = [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]
    check_options(options)
    config = load_config(options.config or find_config(names))
    baseline = Baseline.load(options.baseline) if options.baseline else Baseline()
    read_profile = cache(load_profile)  # clusters share profiles
    analyses = []
    for source in discover(names, options, config, workspace, engine_inputs()):
        settings = _settings(source.settings or config.defaults, options)
        profiles = [read_profile(path) for path in dict.fromkeys(settings.profiles)]
        if options.progress:
            options.progress(f"judging {source.name or 'the gates'}")
        analyses.append(Analysis(interpret(source, settings, profiles, always_plan=always_plan)))
    return _triage(analyses, config, baseline)


def _settings(stored: ClusterSettings, options: Options) -> ClusterSettings:
    return replace(
        stored,
        distributions=tuple(options.distributions or stored.distributions),
        profiles=(*stored.profiles, *options.profiles),
        kubernetes_version=options.kubernetes_version or stored.kubernetes_version,
        gatekeeper_version=options.gatekeeper_version or stored.gatekeeper_version,
    )


def _triage(analyses: Sequence[Analysis], config: Config, baseline: Baseline) -> Run:
    suppressions = Suppressions()
    open_findings: list[tuple[Analysis, Finding]] = []
    suppressed: list[Suppressed] = []
    for analysis in analyses:
        name = analysis.cluster.name
        suppressions.collect(analysis.cluster.snapshot)
        for found in one_per_gate(findings_for(analysis)):
            finding = replace(found, clusters=(name,) if name else ())
            level = config.severities.get(finding.rule, finding.severity)
            finding = replace(finding, severity="error" if level == "error" else "warning")
            if excuse := suppressions.applying_to(finding):
                suppressed.append(excuse)
            elif baseline.covers(finding, name):
                suppressed.append(Suppressed(finding, "it is in the baseline", "baseline"))
            elif level != "off":
                open_findings.append((analysis, finding))
    clusters = [analysis.cluster for analysis in analyses]
    notices = {*suppressions.notices(), *loose_ends(clusters), *(n for c in clusters for n in c.snapshot.notices)}
    report = Report(
        findings=across_clusters(finding for _, finding in open_findings),
        assumptions=tuple(sorted({text for cluster in clusters for text in cluster.assumptions})),
        unread=tuple(sorted({entry for cluster in clusters for entry in cluster.unread})),
        suppressed=tuple(sorted(suppressed, key=lambda s: (s.finding.location, s.finding.rule, s.finding.gate))),
        notices=tuple(sorted(notices)),
        clusters=tuple(cluster.summary for cluster in clusters if cluster.name and cluster.gates),
        gates=len({(gate.id, gate.place.document.name) for cluster in clusters for gate in cluster.gates}),
    )
    return Run(report, tuple(analyses), tuple(open_findings))
