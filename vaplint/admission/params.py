"""Collecting a binding's parameters, once their kind is known to the API server."""

from typing import Literal

from vaplint.admission.selectors import among, selects
from vaplint.model.gates import ParamRef, Params
from vaplint.model.objects import Labels, ObjectName
from vaplint.model.records import record
from vaplint.model.requests import BootRequest
from vaplint.model.tri import MAYBE, NO, YES, Tri, any_of

ParamFault = Literal["missing", "needs-namespace", "forbids-namespace"]


@record
class Collected:
    fails: Tri
    fault: ParamFault | None = None
    evaluated: Tri = NO  # whether the policy's expressions run at all


def collect(params: Params | None, ref: ParamRef | None, request: BootRequest) -> Collected:
    if params is None or ref is None:
        return Collected(NO, evaluated=YES)
    if params.namespaced is not None:
        return _collect(params, ref, request, params.namespaced)
    # The input does not show the scope. Whoever wrote a namespace had a namespaced kind in mind.
    return _collect(params, ref, request, bool(ref.namespace))


def _collect(params: Params, ref: ParamRef, request: BootRequest, namespaced: bool) -> Collected:
    if ref.namespace and not namespaced:
        return Collected(YES, "forbids-namespace")
    namespace = (ref.namespace or request.admission_namespace) if namespaced else ""
    if namespaced and namespace == "":
        return Collected(YES, "needs-namespace")
    found = any_of(_is_named(ref, namespace, name, labels) for name, labels in params.objects)
    if not params.complete:
        found |= MAYBE
    if ref.deny_when_missing and found is not YES:
        return Collected(~found, "missing", found)
    return Collected(NO, evaluated=found)


def _is_named(ref: ParamRef, namespace: str | None, name: ObjectName, labels: Labels) -> Tri:
    named = among(ref.name, (name.name,)) if ref.name else selects(ref.selector or (), labels)
    if namespace == "":
        return named
    if namespace is None or not name.namespace:
        # Whatever applies the file chooses the namespace. A paramRef that names one says which.
        return named & (YES if ref.namespace else MAYBE)
    return named & among(namespace, (name.namespace,))
