"""The steps, in order. Every command is one line of POSIX shell."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from vaplint.boot.profiles import built_in_profile
from vaplint.engines import ENGINES
from vaplint.model.gates import GateName
from vaplint.model.text import listed, printable
from vaplint.recover.situation import Controller, Situation
from vaplint.settings.data import distribution_ids

BACKUP = "vaplint-backup"
_CONFIGURATIONS = "validatingwebhookconfigurations,mutatingwebhookconfigurations"
_LEASE = {
    "apiVersion": "coordination.k8s.io/v1",
    "kind": "Lease",
    "metadata": {"name": "vaplint-check", "namespace": "kube-node-lease"},
}


@dataclass(frozen=True)
class Step:
    title: str
    notes: tuple[str, ...]
    commands: tuple[str, ...] = ()


def _quote(text: str) -> str:
    return shlex.quote(printable(text))


class Runbook:
    def __init__(self, situation: Situation, context: str | None = None) -> None:
        self._situation = situation
        self._kubectl = "kubectl" + (f" --context={_quote(context)}" if context else "")
        self._policies = [gate for gate in situation.gates if not gate.webhook]
        self._webhooks = [gate for gate in situation.gates if gate.webhook]
        self._profiles = [built_in_profile(name) for name in situation.distributions if name in distribution_ids()]

    def steps(self) -> list[Step]:
        return [self._back_up(), self._stop(), self._open(), self._get_through(), self._check(), self._restore()]

    def _for_object(self, gate: GateName, command: str) -> str:
        """`command` has {object} and {file}. A webhook from a log is looked up by its name."""
        if gate.kind:
            file = re.sub(r"[^\w.-]", "_", f"{gate.kind}-{gate.name}".lower(), flags=re.ASCII)[:200]
            return command.replace("{file}", f"{BACKUP}/{file}.yaml").replace(
                "{object}", _quote(f"{gate.kind.lower()}/{gate.name}"), 1
            )
        template = (
            "{{range $c := .items}}{{range .webhooks}}{{if eq .name " + json.dumps(gate.webhook) + "}}"
            "{{$c.kind}}/{{$c.metadata.name}} {{end}}{{end}}{{end}}"
        )
        lookup = f"{self._kubectl} get {_CONFIGURATIONS} -o go-template={_quote(template)}"
        body = command.replace("{file}", f'"{BACKUP}/${{c%%/*}}-${{c#*/}}.yaml"').replace("{object}", '"$c"', 1)
        return f"for c in $({lookup}); do {body}; done"

    def _back_up(self) -> Step:
        access = (
            f"On {p['title']}, kubectl is `{p['recovery']['kubectl']}`, {p['recovery']['where']}."
            for p in self._profiles
        )
        save = f"[ -s {{file}} ] || {self._kubectl} get {{object}} -o yaml > {{file}}"
        commands = dict.fromkeys(self._for_object(gate, save) for gate in (*self._policies, *self._webhooks))
        return Step("Back up", (*access, "Admission never denies a read."), (f"mkdir -p {BACKUP}", *commands))

    def _scale(self, controllers: Sequence[Controller], *, up: bool = False) -> Iterator[str]:
        for c in controllers:
            target = f"--namespace={_quote(c.namespace)} {_quote(c.workload)}"
            yield f"{self._kubectl} scale {target} --replicas={c.replicas if up else 0}"

    def _stop(self) -> Step:
        # A deployer is stopped first, because it would start the engine again.
        engines = {engine.name: recovery for engine in ENGINES if (recovery := engine.recovery())}
        controllers = sorted(self._situation.controllers, key=lambda c: c.owner in engines)
        owners = [controller.owner for controller in controllers]
        notes = [
            f"{listed(owners)} would revert the next step."
            if owners
            else "No controller was found that would revert the next step."
        ]
        notes += (warning for name, recovery in engines.items() if name in owners for warning in recovery.warnings)
        if owners:
            notes.append(
                "If one of these is denied, go on, and run this step and the next again once the gates are open."
            )
        for owner, own in groupby(self._situation.unconfirmed, key=lambda controller: controller.owner):
            notes.append(f"If {owner} applies them: {'; '.join(self._scale(list(own)))}")
        return Step("Stop what would put the gates back", tuple(notes), tuple(self._scale(controllers)))

    def _opening(self) -> Iterator[str]:
        for gate in self._policies:
            patch = json.dumps({"spec": {"failurePolicy": "Ignore"}})
            yield self._for_object(gate, f"{self._kubectl} patch {{object}} --type=merge --patch") + f" {_quote(patch)}"
        if self._policies and self._webhooks:
            yield "sleep 2"  # a changed policy takes a second to come into force
        for gate in self._webhooks:
            patch = json.dumps({"webhooks": [{"name": gate.webhook, "failurePolicy": "Ignore", "timeoutSeconds": 1}]})
            # The braces of a hostile name must not pass for a placeholder.
            patch = patch.replace("{file}", r"\u007bfile}")
            yield self._for_object(gate, f"{self._kubectl} patch {{object}} --type=strategic --patch {_quote(patch)}")

    def _open(self) -> Step:
        notes = ["These gates fail open until the last step. All others stay as they are."]
        if self._policies:
            notes.append("Admission cannot deny a change to a policy.")
        if self._webhooks:
            notes.append(
                "No webhook can deny a change to a webhook configuration, but a policy can, so policies go first."
            )
        return Step("Open the gates at fault", tuple(notes), tuple(self._opening()))

    def _get_through(self) -> Step:
        plugins = {gate.kind for gate in self._policies}
        plugins |= {"ValidatingAdmissionWebhook", "MutatingAdmissionWebhook"} if self._webhooks else set()
        notes = ["If it is up for only seconds, repeat each command on the node itself until it succeeds, as in:"]
        notes.append(f"  until {next(self._opening())}; do sleep 0.2; done")
        places = [p["recovery"].get("api_server_flag") for p in self._profiles] or ["the API server's command line"]
        if any(places):
            notes.append(f"If it does not come up at all, add --disable-admission-plugins={','.join(sorted(plugins))}")
            notes.append(
                f"to {listed(filter(None, places))}, and restart. Do the steps above, remove the flag, and restart."
            )
            notes.append("Nothing of that kind is enforced while the flag is set.")
        else:
            notes.append(
                f"On {self._profiles[0]['title']} you cannot set its flags. If it stays down, ask the vendor's support."
            )
        return Step("If the API server does not stay up", tuple(notes))

    def _check(self) -> Step:
        commands = (
            "sleep 2",
            f"{self._kubectl} get --raw /readyz",
            f"echo {_quote(json.dumps(_LEASE))} | {self._kubectl} create --dry-run=server -f -",
            f"{self._kubectl} get nodes",
        )
        return Step(
            "Check", ("The server is ready, a lease is admitted, and nodes turn Ready within a minute.",), commands
        )

    def _restore(self) -> Step:
        put_back = f"sed -e '/^  resourceVersion:/d' -e '/^  uid:/d' {{file}} | {self._kubectl} replace -f -"
        commands = dict.fromkeys(self._for_object(gate, put_back) for gate in (*self._webhooks, *self._policies))
        notes = (
            "Not yet: this closes the gates again, and the fault with them.",
            "Wait until their CRDs and backends are back. Merge a fix (`vaplint fix`) before the next restart.",
        )
        return Step("Restore", notes, (*commands, *self._scale(self._situation.controllers, up=True)))
