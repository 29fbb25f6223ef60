"""The steps, in order. They assume that no controller works, and that any call to the API server may fail."""

from itertools import groupby

from vaplint.boot.profiles import built_in_profile
from vaplint.engines import ENGINES
from vaplint.model.records import record
from vaplint.model.text import listed
from vaplint.recover.by_hand import about_conversion, about_static_gates
from vaplint.recover.probes import NODE_LEASE, probe
from vaplint.recover.shell import quote, retried
from vaplint.recover.situation import CONVERSION, Controller, Situation
from vaplint.recover.targets import BACKUP, targets_of
from vaplint.settings.data import distribution_ids

_SELECTOR = quote("{{range $k, $v := .spec.selector.matchLabels}}{{$k}}={{$v}},{{end}}")
_QUIET_SECONDS = 5
_POD_SECONDS = 20


@record
class Step:
    title: str
    notes: tuple[str, ...]
    commands: tuple[str, ...] = ()


class Runbook:
    def __init__(self, situation: Situation, context: str | None = None) -> None:
        self._situation = situation
        self._kubectl = "kubectl" + (f" --context={quote(context)}" if context else "")
        self._targets = list(targets_of(situation, self._kubectl))
        self._profiles = [built_in_profile(name) for name in situation.distributions if name in distribution_ids()]
        self._engines = {engine.name: recovery for engine in ENGINES if (recovery := engine.recovery())}

    def steps(self) -> list[Step]:
        return [self._back_up(), self._stop(), self._open(), self._get_through(), self._check(), self._restore()]

    def _back_up(self) -> Step:
        access = (
            f"On {p['title']}, kubectl is `{p['recovery']['kubectl']}`, {p['recovery']['where']}."
            for p in self._profiles
        )
        notes = (*access, "Admission never denies a read. Each command repeats until it succeeds; Ctrl-C ends it.")
        return Step("Back up", notes, (f"mkdir -p {BACKUP}", *(retried(target.save()) for target in self._targets)))

    def _stop(self) -> Step:
        # A deployer is stopped first, because it would start the engine again.
        controllers = sorted(self._situation.controllers, key=lambda c: c.owner in self._engines)
        owners = [controller.owner for controller in controllers]
        notes = ["No controller was found that would revert the next step."]
        if owners:
            notes = [
                f"{listed(owners)} would revert the next step.",
                "Scaling alone removes no pod while the controller manager has no lease, so the pods are deleted too.",
                "If a gate denies that, the command opens the gates and tries again.",
            ]
        notes += (text for name, recovery in self._engines.items() if name in owners for text in recovery.warnings)
        for owner, own in groupby(self._situation.unconfirmed, key=lambda controller: controller.owner):
            notes += (f"If {owner} applies the gates, stop it first:", *(f"  {self._stopping(c)}" for c in own))
        commands = [retried(self._stopping(controller), self._opening_once()) for controller in controllers]
        commands += (self._waiting_for(controller) for controller in controllers if controller.owner in self._engines)
        return Step("Stop what would put the gates back", tuple(notes), tuple(commands))

    def _in(self, controller: Controller, verb: str) -> str:
        return f"{self._kubectl} {verb} --namespace={quote(controller.namespace)}"

    def _selector_of(self, controller: Controller) -> str:
        """Sets $s to the selector of the workload's pods, or to nothing when there is no such workload."""
        lookup = f"{self._in(controller, 'get')} {quote(controller.workload)} --ignore-not-found"
        return f"s=$({lookup} -o go-template={_SELECTOR})"

    def _stopping(self, controller: Controller) -> str:
        """A ReplicaSet that is not scaled down would replace the pod as soon as the controller manager is back."""
        steps = (
            f'r=$({self._in(controller, "get")} replicasets -l "${{s%,}}" -o name)',
            f"{self._in(controller, 'scale')} {quote(controller.workload)} --replicas=0 $r",
            f'{self._in(controller, "delete")} pods -l "${{s%,}}" --grace-period=1 --wait=false',
        )
        absent = quote(f"{controller.namespace} has no {controller.workload}")
        return f'{self._selector_of(controller)} && if [ -z "$s" ]; then echo {absent}; else {" && ".join(steps)}; fi'

    def _waiting_for(self, controller: Controller) -> str:
        """The wait has a limit, since a gate may deny the kubelet's removal of a pod that has ended."""
        wait = f'{self._in(controller, "wait")} pods -l "${{s%,}}" --for=delete --timeout={_POD_SECONDS}s'
        return (
            f'{retried(self._selector_of(controller))}; [ -z "$s" ] || {wait} || echo "step 5 will show if it stopped"'
        )

    def _opening_once(self) -> str:
        """Policies are named by their backups here, which keeps the line short."""
        patch = quote('{"spec": {"failurePolicy": "Ignore"}}')
        opening = f'{self._kubectl} patch -f "$f" --type=merge --patch {patch}'
        policies = f"for f in {BACKUP}/*admissionpolicy*.yaml; do {opening} || :; done"
        return "; ".join(policies if own.is_policy else f"{own.open()} || :" for own in self._targets)

    def _open(self) -> Step:
        notes = ["These gates fail open until the last step. All others stay as they are."] if self._targets else []
        if len(self._targets) > 1:
            notes.append("A policy can deny a change to a webhook configuration, so policies go first.")
        if any(not target.is_policy for target in self._targets):
            notes.append(
                "Each webhook also gets a timeout of 1 s, so that a backend that hangs holds no write for long."
            )
        notes += (*about_static_gates(self._situation), *about_conversion(self._situation, self._kubectl))
        return Step("Open the gates at fault", tuple(notes), tuple(retried(own.open()) for own in self._targets))

    def _get_through(self) -> Step:
        gates = [gate for gate in self._situation.gates if gate.kind != CONVERSION]
        plugins = {gate.kind for gate in gates if not gate.webhook}
        plugins |= (
            {"ValidatingAdmissionWebhook", "MutatingAdmissionWebhook"} if any(g.webhook for g in gates) else set()
        )
        notes = ["If it is up for only seconds, run the commands on the node itself, and let them repeat."]
        if self._targets:
            notes += ("This is the one that matters most:", f"  {retried(self._targets[0].open())}")
        places = [p["recovery"].get("api_server_flag") for p in self._profiles] or ["the API server's command line"]
        if plugins and any(places):
            notes += (
                f"If it does not come up at all, add --disable-admission-plugins={','.join(sorted(plugins))}",
                f"to {listed(filter(None, places))}, and restart. Do the steps above, remove the flag, and restart.",
                "Nothing of that kind is enforced while the flag is set.",
            )
        elif plugins:
            notes.append(f"On {self._profiles[0]['title']} you cannot set its flags. If it stays down, ask the vendor.")
        return Step("If the API server does not stay up", tuple(notes))

    def _check(self) -> Step:
        # kubectl ends the line with "patched (no change)" for a gate that is still open.
        opening = " && ".join(target.open() for target in self._targets)
        count = """if echo "$out" | grep 'patched$'; then n=0; else n=$((n + 1)); fi"""
        hold = f"n=0; while [ $n -lt {_QUIET_SECONDS} ]; do sleep 1; out=$({opening}) || continue; {count}; done"
        requests = {str(request): request for request in (*self._situation.denied[:5], NODE_LEASE)}
        notes = (
            f"The first command ends once the gates have stayed open for {_QUIET_SECONDS} s. It opens any that closes.",
            "If it does not end, a controller still runs. The gate's managedFields name it.",
        )
        return Step(
            "Check",
            (
                *(notes if opening else ()),
                "Then the denied requests are sent as dry runs. Nodes turn Ready within a minute.",
            ),
            (
                *([hold] if opening else ()),
                *(probe(request, self._kubectl) for request in requests.values()),
                retried(f"{self._kubectl} get nodes"),
            ),
        )

    def _restore(self) -> Step:
        put_back = f"""sed -e '/^  resourceVersion:/d' -e '/^  uid:/d' "$f" | {self._kubectl} replace -f -"""
        # Webhooks go first, since a policy that is closed again can deny the change to them.
        commands = [
            f'for f in {BACKUP}/*{pattern}*.yaml; do [ ! -e "$f" ] || {put_back}; done'
            for pattern in (
                "admissionpolicy" if own.is_policy else "WebhookConfiguration" for own in self._targets[::-1]
            )
        ]
        scaling = [
            f"{self._in(controller, 'scale')} {quote(controller.workload)} --replicas={controller.replicas}"
            for controller in self._situation.controllers
        ]
        notes = (
            "Not yet: this closes the gates again, and the fault with them.",
            "Wait until their CRDs and backends are back. Merge a fix (`vaplint fix`) before the next restart.",
        )
        return Step("Restore", notes, (*scaling, *commands))
