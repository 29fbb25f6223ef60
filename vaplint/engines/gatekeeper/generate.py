"""Joins templates, Constraints and installations. What the input holds wins over a prediction."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from vaplint.engines.gatekeeper.advice import describe
from vaplint.engines.gatekeeper.behaviour import TEMPLATES_FLAG, chart_facts, resolve_version
from vaplint.engines.gatekeeper.chart import from_release
from vaplint.engines.gatekeeper.deployments import EXEMPTIONS, from_deployments, validation_webhook
from vaplint.engines.gatekeeper.install import Install
from vaplint.engines.gatekeeper.operator import from_operator, operator_resources
from vaplint.engines.gatekeeper.predict import POLICY_KIND, policy_name, predict_binding, predict_policy
from vaplint.engines.gatekeeper.releases import is_gatekeeper
from vaplint.engines.gatekeeper.templates import (
    CONSTRAINT_GROUP,
    Constraint,
    Template,
    library_template,
    read_constraint,
    read_template,
)
from vaplint.kinds.fields import read_each
from vaplint.kinds.params import lists_all
from vaplint.model.cluster import Objects
from vaplint.model.documents import Place
from vaplint.model.gates import Binding, Policy
from vaplint.model.locations import InputError, Unread
from vaplint.model.snapshot import Snapshot
from vaplint.settings.versions import show


def generate(source: Snapshot, objects: Objects, version: str | None) -> Objects:
    faults: list[Unread] = []
    constraints: dict[str, list[Constraint]] = defaultdict(list)
    for constraint in read_each(source.objects.in_group(CONSTRAINT_GROUP), read_constraint, faults):
        constraints[constraint.document.kind].append(constraint)
    templates: dict[str, list[Template]] = defaultdict(list)
    for template in read_each(source.objects.find(["ConstraintTemplate"]), read_template, faults):
        templates[template.kind].append(template)
    present = {p.param_kind.kind for p in objects.policies if p.param_kind and _is_generated(p)}
    if not (constraints or templates or present or source.releases or operator_resources(source.objects)):
        return objects.plus(Objects(unread=tuple(faults)))
    installs, objects = _installs(source, objects, version, faults)
    for kind in constraints.keys() - templates.keys():
        if stand_in := library_template(constraints[kind][0]):
            templates[kind].append(stand_in)
        elif kind not in present and any(_may_generate(install) for install in installs):
            reason = f"the template of {kind} is not in the input, and it is not in gatekeeper-library"
            faults.append(Unread(constraints[kind][0].document.locate(), reason, advice="check it too"))
    if not constraints and not present:
        faults += _without_constraints(source, installs)
    objects = replace(
        objects, policies=tuple(_adopted(p, templates, constraints, installs[0]) for p in objects.policies)
    )
    for install in installs:
        objects = objects.plus(_predicted(source, objects, install, templates, constraints))
    # Copies of a template or of an installation yield equal bindings, and each is judged with every copy of its policy.
    return replace(objects, bindings=tuple(dict.fromkeys(objects.bindings))).plus(Objects(unread=tuple(faults)))


def _is_generated(policy: Policy) -> bool:
    kind = policy.param_kind
    return kind is not None and kind.group == CONSTRAINT_GROUP and policy.name == policy_name(kind.kind)


def _may_generate(install: Install) -> bool:
    return install.behaviour.generation != "none"


def _installs(
    source: Snapshot, objects: Objects, version: str | None, faults: list[Unread]
) -> tuple[list[Install], Objects]:
    running = from_deployments(source.objects, objects.webhooks, version, faults)
    releases = [release for release in source.releases if is_gatekeeper(release)]
    installs = [replace(install, release=next(iter(releases), None)) for install in running]
    written = {(webhook.kind, webhook.configuration) for webhook in objects.webhooks}
    for release in () if running else releases:
        try:
            views, chart = from_release(release, version)
        except InputError as error:
            faults.append(error.as_unread())
            continue
        installs += [replace(view, webhook=validation_webhook(objects.webhooks) or view.webhook) for view in views]
        unwritten = tuple(w for w in chart.webhooks if (w.kind, w.configuration) not in written)
        objects = objects.plus(replace(chart, webhooks=unwritten))
    operated, objects = from_operator(source.objects, objects, running, version, faults)
    installs = [*operated, *installs[len(running) :]] if operated else installs
    if not installs:
        number, _ = resolve_version("", version)
        hint = "" if version else " (set --gatekeeper-version)"
        stock = Install(
            version=number,
            namespace=chart_facts()["namespace"],
            webhook=validation_webhook(objects.webhooks),
            in_input=False,
            assumption=f"Gatekeeper's installation is not in the input; taken as a stock {show(number)}{hint}",
        )
        installs = [stock]
    if any(c.group == "config.gatekeeper.sh" for c in source.objects.find(["Config"], ["excludedNamespaces"])):
        installs = [replace(install, attempts=(*install.attempts, EXEMPTIONS)) for install in installs]
    return installs, objects


def _without_constraints(source: Snapshot, installs: Sequence[Install]) -> list[Unread]:
    """A chart that generates is harmless only if there really are no Constraints."""
    if "ConstraintTemplate" in source.complete_kinds:
        return []
    return [
        Unread(
            place.locate(),
            f"Gatekeeper {show(install.version)} generates policies by default, and no Constraint is in the input",
            advice="check its templates and Constraints with it",
        )
        for install in installs
        if (place := _version_place(install)) and install.flag(TEMPLATES_FLAG) == "true"
    ]


def _version_place(install: Install) -> Place | None:
    if install.release:
        return install.release.version_place
    return Place(install.operator, ("kind",)) if install.operator else None


def _adopted(
    policy: Policy, templates: dict[str, list[Template]], constraints: dict[str, list[Constraint]], install: Install
) -> Policy:
    if not policy.param_kind or not _is_generated(policy):
        return policy
    template = next(iter(templates.get(policy.param_kind.kind, ())), None)
    place = template.place if template and template.document else policy.place
    generated = describe(template, constraints.get(policy.param_kind.kind, ()), install)
    return replace(policy, place=place, generated=generated if install.in_input else replace(generated, version=""))


def _predicted(
    source: Snapshot,
    objects: Objects,
    install: Install,
    templates: dict[str, list[Template]],
    constraints: dict[str, list[Constraint]],
) -> Objects:
    # A dump that lists the policies knows better than a guess at the installation.
    if not install.in_input and lists_all(source, POLICY_KIND) and lists_all(source, f"{POLICY_KIND}Binding"):
        return Objects()
    written = {policy.name for policy in objects.policies if policy.document}
    bound = {binding.policy_name for binding in objects.bindings if binding.document}
    policies: list[Policy] = []
    bindings: list[Binding] = []
    assumptions = []
    for kind, own in constraints.items():
        for template in templates.get(kind, ()):
            if template.has_cel and install.assumption:
                assumptions.append(install.assumption)
            if not (prediction := predict_policy(template, install)):
                continue
            policy, doubt = prediction
            if template.document is None or template.document.origin.provenance == "library":
                assumptions.append("templates that are not in the input are those of gatekeeper-library")
            if policy.name not in written:
                policies.append(replace(policy, generated=describe(template, own, install)))
            if policy.name not in bound:
                bindings += filter(None, (predict_binding(constraint, install, doubt) for constraint in own))
    return Objects(policies=tuple(policies), bindings=tuple(bindings), assumptions=tuple(assumptions))
