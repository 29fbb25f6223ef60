"""The pipeline, and the Python API."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from vaplint.boot.plan import check_options
from vaplint.boot.profiles import Profile, load_profile
from vaplint.checks import findings_for
from vaplint.checks.loose_ends import loose_ends
from vaplint.engines.inputs import engine_inputs
from vaplint.graph import Analysis
from vaplint.interpret import interpret
from vaplint.model.cluster import MissingServices
from vaplint.model.config import Config, Options
from vaplint.model.findings import Finding, Report, Suppressed
from vaplint.model.gates import GateName
from vaplint.model.locations import Unread
from vaplint.model.records import record
from vaplint.model.snapshot import Loaded, Snapshot
from vaplint.settings.config import find_config, load_config
from vaplint.settings.data import earlier_rules
from vaplint.sources import Files, load
from vaplint.triage.baseline import Baseline
from vaplint.triage.merge import across_clusters, detached, one_per_gate
from vaplint.triage.suppressions import Suppressions
from vaplint.triage.trail import with_trail

Paths = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]

_UNKNOWN_PATH = "vaplint cannot tell the path of this command, which may apply a faulty gate that no deployer applies"
_UNKNOWN_PATH_ADVICE = "fix or suppress the warnings of the clusters that are not applied"


@record
class Run:
    report: Report
    analyses: tuple[Analysis, ...]  # one for each cluster
    open_findings: tuple[tuple[Analysis, Finding], ...]  # cluster by cluster, without the suppressed
    loaded: Loaded


def check(paths: Paths = ".", options: Options | None = None) -> Report:
    """Lints files and folders. Raises InputError for a bad option, config, profile or baseline."""
    return analyse(paths, options or Options()).report


def analyse(paths: Paths, options: Options, files: Files | None = None, *, always_plan: bool = False) -> Run:
    """Unless `always_plan`, a cluster with no gate gets no boot requests, which saves reading the profiles."""
    names = [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]
    check_options(options)
    config = load_config(options.config or find_config(names))
    stored = config.baseline if options.baseline is None else options.baseline
    baseline = Baseline.load(stored) if stored else Baseline()
    loaded = load(names, options, config, engine_inputs(), files or Files(), for_older_baseline=baseline.is_older)
    wanted = dict.fromkeys(path for snapshot in loaded.snapshots for path in snapshot.settings.profiles)
    return judge(loaded, {path: load_profile(path) for path in wanted}, config, baseline, options, always_plan)


def judge(
    loaded: Loaded,
    profiles: Mapping[str, Profile],
    config: Config,
    baseline: Baseline,
    options: Options,
    always_plan: bool,
) -> Run:
    """Starts no process and opens none of the user's files."""
    analyses = []
    for snapshot in loaded.snapshots:
        if options.progress:
            options.progress(f"judging {snapshot.name or 'the gates'}")
        analyses.append(Analysis(interpret(snapshot, _own(snapshot, profiles), always_plan=always_plan)))
    return _triage(loaded, analyses, profiles, config, baseline)


def _own(snapshot: Snapshot, profiles: Mapping[str, Profile]) -> list[Profile]:
    return [profiles[path] for path in dict.fromkeys(snapshot.settings.profiles)]


def _rated(analysis: Analysis, config: Config, suppressions: Suppressions) -> Iterator[Finding]:
    """Yields the cluster's findings, with the severities that the config gives them."""
    findings, is_suppressed = findings_for(analysis), partial(suppressions.applying_to, analysis.cluster)
    if any(map(is_suppressed, findings)):
        from vaplint.checks.hidden_cycles import hidden_cycles

        findings += hidden_cycles(analysis, findings, is_suppressed)
    for finding in one_per_gate(findings, is_suppressed):
        level = config.severities.get(finding.rule, finding.severity)
        is_error = level == "error" and not analysis.cluster.snapshot.doubt
        yield replace(finding, severity="error" if is_error else "warning")


def _earlier_findings(
    snapshot: Snapshot, profiles: Mapping[str, Profile], config: Config, version: int
) -> list[Finding]:
    """Judges a cluster as it was judged for a baseline of an older format version."""
    snapshot = snapshot.with_fixture_data() if snapshot.with_fixture_data else snapshot
    if version >= 3:
        return list(_rated(Analysis(interpret(snapshot, _own(snapshot, profiles))), config, Suppressions()))
    cluster = interpret(snapshot, _own(snapshot, profiles), tables=earlier_rules)
    return list(_rated(Analysis(replace(cluster, missing=MissingServices())), config, Suppressions()))


def _unknown_commands(
    open_findings: Iterable[tuple[Analysis, Finding]], profiles: Mapping[str, Profile], config: Config
) -> Iterator[Unread]:
    """A command whose path is unknown matters only if to apply a gate would turn an open warning into an error."""

    @cache
    def errors_if_applied(snapshot: Snapshot) -> set[tuple[str, GateName]]:
        analysis = Analysis(interpret(replace(snapshot, doubt=""), _own(snapshot, profiles)))
        return {(own.rule, own.gate) for own in _rated(analysis, config, Suppressions()) if own.severity == "error"}

    for analysis, finding in open_findings:
        snapshot = analysis.cluster.snapshot
        commands = snapshot.possible_appliers.get(finding.location.path)
        if commands and (finding.rule, finding.gate) in errors_if_applied(snapshot):
            yield from (Unread(at, _UNKNOWN_PATH, advice=_UNKNOWN_PATH_ADVICE, shows_gate=False) for at in commands)


def _triage(
    loaded: Loaded, analyses: Sequence[Analysis], profiles: Mapping[str, Profile], config: Config, baseline: Baseline
) -> Run:
    names = {snapshot.name for snapshot in loaded.snapshots}
    suppressions = Suppressions()
    open_findings: list[tuple[Analysis, Finding]] = []
    suppressed: list[Suppressed] = []
    for analysis in analyses:
        name = analysis.cluster.name
        suppressions.collect(analysis.cluster.snapshot)
        earlier = cache(partial(_earlier_findings, analysis.cluster.snapshot, profiles, config))
        for found in _rated(analysis, config, suppressions):
            finding = replace(with_trail(found, analysis.cluster.snapshot), clusters=(name,) if name else ())
            if excuse := suppressions.applying_to(analysis.cluster, finding):
                suppressed.append(replace(excuse, finding=detached(finding)))
            elif baseline.covers(finding, analysis.cluster, names, earlier):
                suppressed.append(Suppressed(detached(finding), "it is in the baseline", "baseline"))
            elif config.severities.get(finding.rule) != "off":
                open_findings.append((analysis, finding))
    clusters = [analysis.cluster for analysis in analyses]
    notices = {*suppressions.notices(), *loose_ends(clusters), *loaded.notices}
    unread = [*loaded.unread, *(entry for own in clusters for entry in own.unread)]
    report = Report(
        findings=tuple(map(detached, across_clusters(finding for _, finding in open_findings))),
        assumptions=tuple(sorted({text for cluster in clusters for text in cluster.assumptions})),
        unread=baseline.with_accepted(_each_once([*unread, *_unknown_commands(open_findings, profiles, config)])),
        strict=config.strict,
        not_applied=loaded.not_applied,
        suppressed=tuple(sorted(suppressed, key=lambda s: (s.finding.location, s.finding.rule, s.finding.gate))),
        notices=tuple(sorted(notices)),
        clusters=tuple(cluster.summary for cluster in clusters if cluster.name and cluster.gates),
        has_unnamed_cluster=any(cluster.gates for cluster in clusters if not cluster.name),
        gates=len({(gate.id, gate.place.document.name) for cluster in clusters for gate in cluster.gates}),
    )
    return Run(report, tuple(analyses), tuple(open_findings), loaded)


def _each_once(unread: Iterable[Unread]) -> tuple[Unread, ...]:
    """Clusters may differ on how much one fault matters. The worst view is kept."""
    worst_last = sorted(set(unread), key=lambda entry: (entry.broken, entry.shows_gate, entry))
    return tuple(sorted({(entry.location, entry.reason): entry for entry in worst_last}.values()))
