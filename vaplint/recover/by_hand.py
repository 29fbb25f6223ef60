"""Notes on the gates that no patch should open unasked: those from static files, and conversion webhooks."""

from collections.abc import Iterator

from vaplint.model.text import listed
from vaplint.recover.shell import quote
from vaplint.recover.situation import CONVERSION, Situation, is_static
from vaplint.recover.targets import BACKUP
from vaplint.settings.data import read_rules
from vaplint.settings.versions import lower_bound, parse_version

_STATIC_FILES = "the folder that staticManifestsDir names in the API server's --admission-control-config-file"


def about_static_gates(situation: Situation) -> Iterator[str]:
    version = parse_version(situation.kubernetes_version)
    since = read_rules("kubernetes")["static_gates_since"]
    faulty = [gate.name for gate in situation.gates if is_static(gate.name)]
    if faulty:
        yield f"No patch reaches a gate from a static file: {listed(faulty, 20)}."
    if situation.guards:
        yield f"These gates come from static files, and can deny the patches below: {listed(situation.guards, 20)}."
    elif not faulty and (version is None or version >= lower_bound(since)):
        yield f"From Kubernetes {since}, a gate from a static file, named *.static.k8s.io, can deny these patches."
    elif not faulty:
        return
    yield "To open such a gate, move its file away on every control plane node, and restart the API server."
    yield f"The file is in {_STATIC_FILES}."


def about_conversion(situation: Situation, kubectl: str) -> Iterator[str]:
    for gate in (gate for gate in situation.gates if gate.kind == CONVERSION):
        services = listed(map(str, situation.services.get(gate, ())))
        backend = f"Service {services}" if services else "its Service"
        yield f"No setting makes {gate} fail open. Bring back {backend} and its pods."
        yield "If they cannot come back, turn conversion off. Writes in another version may then lose fields:"
        name, _, group = gate.name.partition(".")
        template = (
            (
                '{{range .items}}{{if and (eq .spec.group "GROUP") (eq "NAME" .spec.names.kind .spec.names.plural)}}'
                "{{.metadata.name}}{{end}}{{end}}"
            )
            .replace("GROUP", group)
            .replace("NAME", name)
        )
        patch = quote('{"spec": {"conversion": {"strategy": "None", "webhook": null}}}')
        yield f"  c=$({kubectl} get crds -o go-template={quote(template)})"
        yield f'  {kubectl} get crd "$c" -o yaml > "{BACKUP}/$c.crd"'
        yield f'  {kubectl} patch crd "$c" --type=merge -p {patch}'
