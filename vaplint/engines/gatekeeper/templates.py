"""ConstraintTemplates and Constraints, as far as generation reads them."""

from vaplint.kinds.fields import Fields, UnresolvedField
from vaplint.kinds.matching import OPERATIONS, read_selector
from vaplint.model.documents import Document, Place
from vaplint.model.matching import Match, has_placeholder
from vaplint.model.records import record
from vaplint.settings.data import read_rules

TEMPLATE_GROUP = "templates.gatekeeper.sh"
CONSTRAINT_GROUP = "constraints.gatekeeper.sh"
CEL_ENGINE = "K8sNativeValidation"
USE_VAP_LABEL = "gatekeeper.sh/use-vap"


@record(kw_only=True)
class Template:
    kind: str
    place: Place  # its CEL entry; for one that is not in the input, a Constraint
    document: Document | None = None
    has_cel: bool
    has_rego: bool = True
    generate: bool | None = None
    failure_policy: str = ""
    operations: tuple[str, ...] = ()
    use_vap: str = ""


@record
class Constraint:
    document: Document
    action: str  # deny, warn, dryrun or scoped
    scoped_actions: tuple[str, ...]  # those aimed at the generated policy
    match: Match
    is_narrowed: bool
    policy_only: bool  # its scoped actions leave Gatekeeper's webhook out


def read_template(fields: Fields) -> Template | None:
    """None for a patch fragment."""
    document, spec = fields.place.document, fields.child("spec")
    kind, targets = spec.child("crd", "spec", "names").text("kind"), spec.children("targets")
    if document.group != TEMPLATE_GROUP or not kind or not targets:
        return None
    code = targets[0].children("code")
    has_rego = bool(targets[0].text("rego")) or any(entry.text("engine") == "Rego" for entry in code)
    cel = next((entry for entry in code if entry.text("engine") == CEL_ENGINE), None)
    if cel is None:
        return Template(kind=kind, place=fields.place, document=document, has_cel=False)
    source = cel.child("source")
    return Template(
        kind=kind,
        place=cel.place.at("engine"),
        document=document,
        has_cel=True,
        has_rego=has_rego,
        generate=source.optional("generateVAP", bool),
        failure_policy=source.choice("failurePolicy", ("Fail", "Ignore")) if source.text("failurePolicy") else "",
        operations=targets[0].choices("operations", OPERATIONS),
        use_vap=document.labels.get(USE_VAP_LABEL, ""),
    )


def library_template(constraint: Constraint) -> Template | None:
    entry = read_rules("gatekeeper-library").get(constraint.document.kind)
    if entry is None:
        return None
    place = Place(constraint.document, ("kind",))
    return Template(kind=constraint.document.kind, place=place, has_cel=CEL_ENGINE in entry["engines"])


def read_constraint(fields: Fields) -> Constraint | None:
    if "metadata" not in fields.data or fields.data.get("$patch") == "delete":
        return None
    spec = fields.child("spec")
    if has_placeholder(fields.required("kind")):
        raise fields.fault("it holds a placeholder", "kind", error=UnresolvedField)
    # Whichever action a placeholder turns into, all but `scoped` get a binding.
    unknown = has_placeholder(spec.text("enforcementAction"))
    action = "deny" if unknown else spec.choice("enforcementAction", ("deny", "warn", "dryrun", "scoped"), "deny")
    entries = spec.children("scopedEnforcementActions") if action == "scoped" else []
    scoped = _actions_at("vap.k8s.io", entries)
    policy_only = "deny" in scoped and "deny" not in _actions_at("validation.gatekeeper.sh", entries)
    match = spec.child("match")
    selectors = Match(
        namespace_selector=read_selector(match.child("namespaceSelector")),
        object_selector=read_selector(match.child("labelSelector")),
    )
    return Constraint(fields.place.document, action, scoped, selectors, bool(match.data), policy_only)


def _actions_at(point: str, entries: list[Fields]) -> tuple[str, ...]:
    return tuple(
        entry.text("action")
        for entry in entries
        if any(own.text("name") in (point, "*") for own in entry.children("enforcementPoints"))
    )
