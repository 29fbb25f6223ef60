"""Remedies for the gates that Kyverno makes. Each changes the Kyverno policy behind the gate, or the chart."""

from collections.abc import Iterator, Sequence

from vaplint.engines.chart_values import set_values
from vaplint.engines.kyverno.versions import Versions, of_chart
from vaplint.engines.webhook_editor import WebhookEditor, exclude_namespaces
from vaplint.kinds.manifests import requirement_data
from vaplint.model.changes import Change, Remedy
from vaplint.model.documents import Place, dig, value_at
from vaplint.model.gates import BoundPolicy, Generated, Webhook, live_policies
from vaplint.model.matching import Condition, Requirement
from vaplint.model.objects import NAMESPACE_NAME_LABEL
from vaplint.model.releases import ChartRelease
from vaplint.model.text import dotted
from vaplint.settings.data import read_rules
from vaplint.settings.versions import parse_version


def versions_of(made: Generated | None) -> Versions:
    """Returns the version of the Kyverno that makes a gate."""
    return Versions(parse_version(made.version) if made else None)


def remedies(gate: BoundPolicy) -> Iterator[Remedy]:
    document = gate.place.document
    if document.kind == "ValidatingPolicy":
        switch = Place(document, ("spec", "autogen", "validatingAdmissionPolicy", "enabled"))
    elif document.kind == "ClusterPolicy" and versions_of(gate.generated).has("validate.cel.generate"):
        switch = gate.place.parent().at("generate")
    else:
        return
    yield Remedy(
        "generate-vap",
        [Change(switch, "set", False)],
        f"set {dotted(switch.keys[-3:])}: false in the {document.kind}",
        "Kyverno's webhook then enforces it in the API server's place",
        replaces=live_policies([gate]),
    )


def webhook_editor(webhook: Webhook, made: Generated) -> WebhookEditor | None:
    if made.source and made.source.group == "kyverno.io":
        return _KyvernoPolicy(webhook, Place(made.source, ("spec", "webhookConfiguration")))
    if made.source and made.source.group == "policies.kyverno.io":
        return _CelPolicy(webhook, Place(made.source, ("spec",)))
    return None


def _in_chart(release: ChartRelease, names: Sequence[str]) -> list[Change]:
    """Returns the changes that leave namespaces out of all of Kyverno's webhooks, in the chart's config.webhooks."""
    versions, given = of_chart(release.version), release.value("config", "webhooks")
    takes_map = versions.chart_has("webhooks_map")
    if given and isinstance(given, list) == takes_map:
        return []
    holder = release.place_of("config", "webhooks").at(*([] if takes_map else [0]))
    if dig(given, *([] if takes_map else [0]), "namespaceSelector", "matchExpressions") or (given and not takes_map):
        return exclude_namespaces(holder, names)
    # Helm replaces the chart's own list of terms as a whole.
    stock = read_rules("kyverno")["excluded_namespaces"] if versions.chart_has("excludes_namespaces") else []
    term = requirement_data(Requirement(NAMESPACE_NAME_LABEL, "NotIn", tuple(dict.fromkeys((*stock, *names)))))
    selector = {"namespaceSelector": {"matchExpressions": [term]}}
    if release.values_as_text and not value_at(release.values_place):
        return set_values(release, {"config": {"webhooks": selector if takes_map else [selector]}})
    if takes_map:
        return [Change(holder.at("namespaceSelector", "matchExpressions"), "append", term)]
    return [Change(holder.parent(), "set", [selector])]


class _CelPolicy(WebhookEditor):
    def namespaces(self, names: Sequence[str]) -> list[Change]:
        # Before this version, policies share a webhook whatever their selectors.
        is_own = versions_of(self._webhook.generated).has("cel_selectors_apart")
        if not is_own or self._place.document.kind.startswith("Namespaced"):
            return []
        return exclude_namespaces(self._place.at("matchConstraints"), names)

    def timeout(self, seconds: int) -> list[Change]:
        return [Change(self._place.at("webhookConfiguration", "timeoutSeconds"), "set", seconds)]


class _KyvernoPolicy(WebhookEditor):
    def namespaces(self, names: Sequence[str]) -> list[Change]:
        """The chart's value reaches every policy, so it is used only where a policy can have no conditions."""
        release = self._webhook.generated.release if self._webhook.generated else None
        return _in_chart(release, names) if release and not self._has("matchConditions") else []

    def conditions(self, conditions: list[Condition]) -> list[Change]:
        return super().conditions(conditions) if self._has("matchConditions") else []

    def timeout(self, seconds: int) -> list[Change]:
        # A policy cannot lower the timeout below Kyverno's own.
        can_set = self._has("timeoutSeconds") and seconds >= read_rules("kyverno")["timeout"]
        return super().timeout(seconds) if can_set else []

    def ignore(self) -> list[Change]:
        if self._has("failurePolicy"):
            return super().ignore()
        return [Change(self._place.parent().at("failurePolicy"), "set", "Ignore")]

    def _has(self, field: str) -> bool:
        return versions_of(self._webhook.generated).has(f"webhookConfiguration.{field}")
