"""Commands that send a denied request again, as a dry run, and fail if a gate still denies it."""

import json

from vaplint.boot.calls import call_for, concrete
from vaplint.model.requests import BootRequest
from vaplint.recover.shell import quote, retried

NODE_LEASE = BootRequest(
    id="check",
    operation="CREATE",
    group="coordination.k8s.io",
    version="v1",
    resource="leases",
    kind="Lease",
    namespace="kube-node-lease",
    name="vaplint-check",
    impact="outage",
)
_DENIED = "*'denied request'* | *'failed calling webhook'*"
_UNANSWERED = "*refused* | *'nable to'* | *EOF* | *'reset by'* | *Unavailable* | *TooMany*"


def probe(request: BootRequest, kubectl: str) -> str:
    """Prints the server's answer. One such as "already exists" comes after admission, and is no failure."""
    sent = f"out=$({{ {_send(request, kubectl)}; }} 2>&1)"
    answered = f'case "$out" in {_DENIED}) ;; {_UNANSWERED}) false;; esac'
    shown = f'echo {quote(f"{request}:")} "$out"'
    return f'{retried(f"{sent} || {answered}")}; {shown}; case "$out" in {_DENIED}) false;; esac'


def _send(request: BootRequest, kubectl: str) -> str:
    # Only a fixed user is sure to have the rights. For any other, the request goes out under your own name.
    sender = (
        [f"--as={request.user}", *(f"--as-group={group}" for group in request.groups or ())] if request.user else []
    )
    as_sender = " ".join((kubectl, *map(quote, sender)))
    if request.operation == "CREATE":
        _, path, body = call_for(concrete(request))
        create = f"{as_sender} create --raw {quote(f'{path}?dryRun=All')} -f -"
        return f"echo {quote(json.dumps(body))} | {create} >/dev/null && echo admitted"
    resource = quote(".".join(filter(None, (request.resource, request.group))))
    namespace = f" --namespace={quote(request.namespace)}" if request.namespace else ""
    action = 'delete "$o"' if request.operation == "DELETE" else 'patch "$o" --type=merge --patch {}'
    subresource = f" --subresource={quote(request.subresource)}" if request.subresource in ("status", "scale") else ""
    lookup = f"{kubectl} get {resource}{namespace} -o name"
    lookup += f" --field-selector={quote(f'metadata.name={request.name}')}" if request.name else ""
    send = f"{as_sender} {action}{namespace}{subresource} --dry-run=server"
    return f"found=$({lookup}) && for o in $found; do {send}; exit; done && echo 'none exists, so none was sent'"
