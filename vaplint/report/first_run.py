"""What `vaplint init` writes and says."""

from collections.abc import Iterator, Sequence

from vaplint.lint import Run
from vaplint.model.cluster import Cluster
from vaplint.model.text import counted, listed, printable
from vaplint.settings.data import distribution_ids, read_rules
from vaplint.triage.blind_spots import can_be_accepted

BASELINE_NAME = ".vaplint-baseline.json"
_CLUSTERS_SHOWN = 30
_INTEGRATIONS = """\
For pre-commit, add this to .pre-commit-config.yaml, with the URL and a commit of your copy of vaplint:
  - repo: URL
    rev: COMMIT
    hooks:
      - id: vaplint # or vaplint-conda, which brings kustomize and helm

For GitHub Actions, add this step after the checkout:
  - uses: OWNER/vaplint@COMMIT

For any other CI, install vaplint, kustomize and helm, and run:
  vaplint check
"""


def config_text() -> str:
    return f"""\
version: 1

# Fail on input that vaplint cannot read, unless the baseline accepts it.
strict: true
# The warnings and the unread input that you accept. To record them anew, and any errors with them:
#   vaplint check --write-baseline {BASELINE_NAME}
baseline: {BASELINE_NAME}

# State what vaplint cannot detect. It makes findings certain, and removes those about other distributions.
# distributions: [kubeadm] # {", ".join(distribution_ids())}
# kubernetes_version: "{read_rules("kubernetes")["newest"]}"
"""


def next_steps(run: Run, config: str, baseline: str) -> str:
    clusters = [analysis.cluster for analysis in run.analyses if not analysis.cluster.snapshot.doubt]
    report = run.report
    warnings = counted(sum(finding.severity == "warning" for finding in report.findings), "warning")
    unread = counted(sum(map(can_be_accepted, report.unread)), "unread input")
    lines = [*_clusters(clusters), *_undetected(clusters), ""]
    lines.append(f"Wrote {config}, and {baseline}, which accepts {warnings} and {unread}. Commit both.")
    if any(finding.severity == "error" for finding in report.findings):
        lines.append("The errors above are not accepted, so `vaplint check` fails on them. Try `vaplint fix`.")
    if any(entry.lacks_tool for entry in report.unread):
        lines.append(f"Install the missing tools, and then run `vaplint check --write-baseline {baseline}`.")
    return "".join(f"{printable(line)}\n" for line in lines) + f"\n{_INTEGRATIONS}"


def _name(cluster: Cluster) -> str:
    return cluster.name or "the unnamed cluster"


def _clusters(clusters: Sequence[Cluster]) -> Iterator[str]:
    yield f"Found {counted(len(clusters), 'cluster')}; `vaplint inventory` shows what each one gets."
    for cluster in sorted(clusters, key=lambda cluster: not cluster.gates)[:_CLUSTERS_SHOWN]:
        yield f"  {_name(cluster)}: {', '.join((counted(len(cluster.gates), 'gate'), *cluster.distributions))}"
    if clusters[_CLUSTERS_SHOWN:]:
        yield f"  and {len(clusters) - _CLUSTERS_SHOWN} more"


def _undetected(clusters: Sequence[Cluster]) -> Iterator[str]:
    facts = {
        "distribution": ("distributions", [own for own in clusters if not own.distributions]),
        "Kubernetes version": (
            "kubernetes_version",
            [own for own in clusters if not (own.snapshot.stated_version or own.snapshot.server_version)],
        ),
    }
    for fact, (key, lacking) in facts.items():
        if lacking:
            yield f"Not detected: the {fact} of {listed(map(_name, lacking))}. Set `{key}` in the config."
