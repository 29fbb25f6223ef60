"""Reads every policy, binding and webhook in the input."""

from collections.abc import Iterable
from itertools import chain

from vaplint.kinds.fields import Fields, read_each
from vaplint.kinds.policies import BINDING_KINDS, POLICY_KINDS, read_binding, read_policy
from vaplint.kinds.webhooks import SCAFFOLD_SERVICE, awaiting_rules, read_webhooks
from vaplint.model.cluster import Objects
from vaplint.model.documents import Document, Inventory
from vaplint.model.gates import WEBHOOK_KINDS
from vaplint.model.locations import Unread
from vaplint.model.text import nearest, suggestion

GROUP = "admissionregistration.k8s.io"
GATE_KINDS = (*POLICY_KINDS, *BINDING_KINDS, *WEBHOOK_KINDS)


def read_admission_objects(inventory: Inventory) -> Objects:
    faults: list[Unread] = []
    found = dict.fromkeys(chain(inventory.find(GATE_KINDS), inventory.in_group(GROUP)))
    documents = read_each(found, _identified, faults)

    def of(kinds: tuple[str, ...]) -> Iterable[Document]:
        return (document for document in documents if document.kind in kinds)

    policies = read_each(of(POLICY_KINDS), read_policy, faults)
    bindings = read_each(of(BINDING_KINDS), read_binding, faults)
    webhooks = list(chain.from_iterable(read_each(of(WEBHOOK_KINDS), read_webhooks, faults)))
    # Reading the webhooks has reported the faults of these documents.
    faults += read_each(of(WEBHOOK_KINDS), awaiting_rules, [])
    for document in dict.fromkeys(w.place.document for w in webhooks if w.service == SCAFFOLD_SERVICE):
        reason = f"{document.name} is a scaffold: its Service, and perhaps its selectors, are set elsewhere"
        faults.append(Unread(document.locate(), reason, advice="check the kustomization that includes it"))
    return Objects(policies=tuple(policies), bindings=tuple(bindings), webhooks=tuple(webhooks), unread=tuple(faults))


def _identified(fields: Fields) -> Document | None:
    document = fields.place.document
    # Without both, it is a reference to an object, as in a patch's target or a Kyverno assertion.
    if "metadata" not in fields.data and not {"spec", "webhooks"} & fields.data.keys():
        return None
    if document.group != GROUP:
        if "." in document.group and not nearest(document.group, [GROUP], 0.8):
            return None  # another project's kind of the same name
        raise fields.fault(f"expected a version of {GROUP}", "apiVersion")
    kind = fields.required("kind")
    if kind not in GATE_KINDS and not kind.endswith("List"):
        # The name of an admission plugin, such as MutatingAdmissionWebhook, is spelled more like a policy's kind.
        meant = WEBHOOK_KINDS if "webhooks" in fields.data else GATE_KINDS
        raise fields.fault(f"unknown kind{suggestion(kind, meant)}", "kind")
    return None if fields.data.get("$patch") == "delete" else document
