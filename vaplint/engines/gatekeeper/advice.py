"""Describes how Gatekeeper makes a policy, and which of the settings that the user tried do not help."""

from collections.abc import Iterator, Sequence

from vaplint.engines.gatekeeper.behaviour import (
    BINDINGS_FLAG,
    DRIVER_FLAG,
    FAILURE_POLICY_FLAG,
    SYNC_FLAG,
)
from vaplint.engines.gatekeeper.install import Install
from vaplint.engines.gatekeeper.templates import Constraint, Template
from vaplint.model.gates import Generated
from vaplint.model.tri import YES
from vaplint.settings.versions import show

# One term leaves out the namespaces with the ignore label, and one leaves out Gatekeeper's own namespace.
_STOCK_SELECTOR_TERMS = 2
_ABANDONED = "delete the policy and its bindings in the cluster; no Gatekeeper pod generates, so none would remove them"


def describe(template: Template | None, constraints: Sequence[Constraint], install: Install) -> Generated:
    return Generated(
        by="Gatekeeper",
        version=show(install.version),
        source=template.document if template else None,
        release=install.release,
        controllers=install.controllers,
        namespace=install.namespace,
        webhook=install.webhook,
        unenforced=_unenforced(constraints, install),
        remedies=() if install.generates else (_ABANDONED,),
        abandoned=not install.generates,
        attempts=(*install.attempts, *_attempts(constraints, install)),
        creates_param_crd=True,
        stock_selector_terms=_STOCK_SELECTOR_TERMS,
    )


def _unenforced(constraints: Sequence[Constraint], install: Install) -> str:
    if (install.release or install.operator) and not install.controllers and install.webhook is None:
        return "Gatekeeper's validating webhook is disabled"
    alone = [constraint.document.name for constraint in constraints if constraint.policy_only]
    return f"the Constraint {alone[0]} is enforced by the generated policy alone" if alone else ""


def _attempts(constraints: Sequence[Constraint], install: Install) -> Iterator[str]:
    if any(constraint.is_narrowed for constraint in constraints):
        yield "a Constraint's match is read only after the denial"
    if any(constraint.action in ("warn", "dryrun") for constraint in constraints):
        yield "warn and dryrun still get a binding, and any binding denies here"
    if install.flags.get(DRIVER_FLAG) == "false":
        yield "enableK8sNativeValidation: false turns off the CEL driver, but not generation"
    if FAILURE_POLICY_FLAG in install.flags and not install.flag(FAILURE_POLICY_FLAG):
        yield f"Gatekeeper {show(install.version)} has no setting for the default failure policy"
    if install.flags.get(BINDINGS_FLAG) == "false" and any(c.scoped_actions for c in constraints):
        yield "a scoped action that names vap.k8s.io or * gets a binding whatever the flag says"
    if install.release and install.release.value("validatingWebhookFailurePolicy") == "Ignore":
        yield "the webhook's failure policy does not reach the generated policy"
    if install.is_on(SYNC_FLAG) is YES and install.in_input:
        if install.webhook is None:
            yield "with no validating webhook to copy, the policy matches everything"
        elif any(rule.scope != "*" for rule in install.webhook.match.rules):
            yield "the scope of the webhook's rules is lost when they are copied"
