"""One file for each rule: facts in, findings out, no I/O."""

from dataclasses import replace

from vaplint.checks import (
    admission_cycle,
    backend_missing,
    condition_fails,
    param_crd_at_boot,
    param_unusable,
    webhook_blocks_boot,
    webhook_stalls_leases,
    webhook_timeouts_add_up,
)
from vaplint.graph import Analysis
from vaplint.model.findings import Finding

CHECKS = (
    param_crd_at_boot,
    param_unusable,
    condition_fails,
    webhook_blocks_boot,
    webhook_stalls_leases,
    webhook_timeouts_add_up,
    admission_cycle,
    backend_missing,
)


def findings_for(analysis: Analysis) -> list[Finding]:
    included = analysis.cluster.restart_includes
    findings = [
        replace(finding, when=("restart", *finding.when))
        if "restart" not in finding.when and not included.isdisjoint(finding.when)
        else finding
        for module in CHECKS
        for finding in module.check(analysis)
    ]
    if not findings:
        return []
    from vaplint.checks.advice import with_advice

    return list(with_advice(findings, analysis.cluster))
