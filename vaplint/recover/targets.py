"""The commands that find, save and open the gates at fault. A gate that does not exist is passed over."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from vaplint.model.gates import GateName
from vaplint.model.objects import ObjectName
from vaplint.model.records import record
from vaplint.recover.shell import for_each, quote
from vaplint.recover.situation import CONVERSION, Situation, is_static

BACKUP = "vaplint-backup"
_CONFIGURATIONS = "validatingwebhookconfigurations,mutatingwebhookconfigurations"
_OPEN_POLICY = "--type=merge --patch " + quote(json.dumps({"spec": {"failurePolicy": "Ignore"}}))
_OPEN_WEBHOOK = """--patch '{"webhooks": [{"name": "'"${o#*=}"'", "failurePolicy": "Ignore", "timeoutSeconds": 1}]}'"""


@record
class Target:
    kubectl: str
    lookup: str  # prints KIND/NAME for each policy, or KIND/NAME=WEBHOOK for each webhook
    is_policy: bool

    def save(self) -> str:
        """The first backup is kept, since a later one may be of the opened gate."""
        saved = f'{self.kubectl} get "$c" -o yaml > "$f.part" && mv "$f.part" "$f"'
        return for_each(self.lookup, f'c=${{o%=*}}; f={BACKUP}/${{c%/*}}-${{c#*/}}.yaml; [ -s "$f" ] || {{ {saved}; }}')

    def open(self) -> str:
        if self.is_policy:
            return for_each(self.lookup, f'{self.kubectl} patch "$o" {_OPEN_POLICY}')
        return for_each(self.lookup, f'{self.kubectl} patch "${{o%=*}}" {_OPEN_WEBHOOK}')


def targets_of(situation: Situation, kubectl: str) -> Iterator[Target]:
    """Policies come first, since a policy can deny a change to a webhook configuration."""
    gates = [gate for gate in situation.gates if gate.kind != CONVERSION and not is_static(gate.name)]
    if policies := [quote(f"{gate.kind.lower()}/{gate.name}") for gate in gates if not gate.webhook]:
        yield Target(kubectl, f"{kubectl} get {' '.join(policies)} --ignore-not-found -o name", is_policy=True)
    if tests := _webhook_tests([gate for gate in gates if gate.webhook], situation):
        printed = "{{$c.kind}}/{{$c.metadata.name}}={{$w.name}} "
        chosen = "".join(
            f"{start}{printed}{'{{end}}' * (start.count('{{if') + start.count('{{with'))}" for start in tests
        )
        template = "{{range $c := .items}}{{range $w := .webhooks}}" + chosen + "{{end}}{{end}}"
        yield Target(kubectl, f"{kubectl} get {_CONFIGURATIONS} -o go-template={quote(template)}", is_policy=False)


def _webhook_tests(gates: Sequence[GateName], situation: Situation) -> list[str]:
    """Several products may use one webhook name, so a log's webhooks are picked by their Service where it has one."""
    services: dict[ObjectName, None] = {}
    names: dict[tuple[str, str], list[str]] = defaultdict(list)
    for gate in gates:
        services |= dict.fromkeys(situation.services.get(gate, ()))
        if not situation.services.get(gate):
            names[gate.kind, gate.name].append(gate.webhook)
    tests = [
        "{{with .clientConfig.service}}" + _if(_is(".namespace", own.namespace), _is(".name", own.name))
        for own in services
    ]
    # A webhook may also name its Service in a URL.
    for address in (f"https://{own.name}.{own.namespace}.svc" for own in services):
        tests.append("{{with .clientConfig.url}}" + _if(_is(f'(printf "%.{len(address)}s" .)', address)))
    for (kind, name), webhooks in names.items():
        holder = [_is("$c.kind", kind), _is("$c.metadata.name", name)] if kind else []
        tests.append(_if(*holder, _is(".name", *webhooks)))
    return tests


def _is(field: str, *values: str) -> str:
    # Braces are escaped so that a name cannot pass for an action of the template.
    return f"(eq {field} {' '.join(map(json.dumps, values))})".replace("{", r"\x7b")


def _if(*tests: str) -> str:
    return "{{if " + ("and " if tests[1:] else "") + " ".join(tests) + "}}"
