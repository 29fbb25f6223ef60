"""`vaplint rehearse`."""

import sys
from dataclasses import replace

import click

from vaplint.checks import findings_for
from vaplint.cli.options import reads_manifests, run_lint, say_unread
from vaplint.cli.terminal import emit, say
from vaplint.model.config import Options
from vaplint.model.text import printable
from vaplint.rehearse.assets import find_assets
from vaplint.rehearse.boot import rehearse_boot
from vaplint.rehearse.output import as_json, as_text
from vaplint.rehearse.pods_lost import rehearse_pods_lost
from vaplint.rehearse.restart import rehearse_restart
from vaplint.settings.versions import show


@click.command("rehearse")
@click.option("--format", "format_name", type=click.Choice(["text", "json"]), default="text", help="Default: text.")
@click.option("--assets", metavar="DIR", help="Has etcd and kube-apiserver. Default: KUBEBUILDER_ASSETS, else PATH.")
@click.option(
    "--occasion",
    type=click.Choice(["restart", "pods-lost"]),
    default="restart",
    help="With pods-lost, a real controller manager must replace the backends' pods. Default: restart.",
)
@click.option("--restart", is_flag=True, help="Also restart the server with the CRDs installed, and watch it.")
@click.option("--upgrade-from", metavar="DIR", help="Start from these older binaries. Implies --restart.")
@reads_manifests
def command(
    paths: tuple[str, ...],
    options: Options,
    format_name: str,
    assets: str | None,
    occasion: str,
    restart: bool,
    upgrade_from: str | None,
) -> None:
    """Send the boot requests to a real, throwaway API server.

    Exits with 0 when nothing critical is denied, 1 when something is, and 2 when it could not run.
    """
    if occasion == "pods-lost" and (restart or upgrade_from):
        raise click.UsageError("--occasion pods-lost cannot be used with --restart or --upgrade-from")
    current = find_assets(assets)
    older = find_assets(upgrade_from) if upgrade_from else None
    if older and older.version[:2] < current.version[:2]:
        # This upgrade's writes are certain, so a start that happens to win the race must not pass.
        present, target = options.kubernetes_version, options.upgrade_to
        options = replace(
            options, kubernetes_version=present or show(older.version), upgrade_to=target or show(current.version)
        )
    run = run_lint(paths, options, always_plan=True)
    if say_unread(run.report):
        sys.exit(2)

    def tell(text: str) -> None:
        say(f"vaplint: {printable(text)}")

    rehearsals = []
    for analysis in [analysis for analysis in run.analyses if analysis.cluster.gates] or run.analyses[:1]:
        if occasion == "pods-lost":
            rehearsals.append(rehearse_pods_lost(analysis.cluster, current, tell))
            continue
        rehearsal = rehearse_boot(analysis.cluster, findings_for(analysis), current, tell)
        if restart or older:
            watched = [t.request for t in rehearsal.trials if t.critical and t.reply.result == "denied"]
            timeline = rehearse_restart(analysis.cluster, watched, older or current, current, tell)
            rehearsal = replace(rehearsal, restart=timeline)
        rehearsals.append(rehearsal)
    emit(as_json(rehearsals) if format_name == "json" else as_text(rehearsals))
    codes = {rehearsal.exit_code() for rehearsal in rehearsals}
    sys.exit(1 if 1 in codes else max(codes))
