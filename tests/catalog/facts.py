"""What a rendering and a prediction must agree on, and the cases in which they are compared."""

import hashlib
import json
import re
from pathlib import Path

from vaplint.engines.charts.entries import Match
from vaplint.engines.charts.expressions import Scope
from vaplint.engines.charts.predict import predict
from vaplint.engines.charts.values import nested
from vaplint.engines.inputs import engine_inputs
from vaplint.kinds.workloads import WORKLOAD_KINDS
from vaplint.model.documents import Document, FixedOrigin, Place, dig
from vaplint.model.gates import WEBHOOK_KINDS
from vaplint.model.locations import Location
from vaplint.model.releases import ChartRelease, ValuesLayer, merge
from vaplint.settings.data import read_rules
from vaplint.settings.versions import version_of
from vaplint.sources.kinds import gate_kinds

RECORDED = Path(__file__).parent / "recorded"
# These labels name the release's version or tool, and no selector of a gate is expected to read them.
_STAMPS = {"helm.sh/chart", "chart", "heritage", "app.kubernetes.io/version", "app.kubernetes.io/managed-by"}


def release_of(entry, version, values, name=None):
    place = Place(Document({}, FixedOrigin(Location("release"))))
    chart, namespace = entry["names"][0], dig(entry, "check", "namespace") or "tools"
    layers = (ValuesLayer(values, place),)
    return ChartRelease(chart, "", version, name or chart, namespace, place.document, place, place, layers)


def setting(entry, version, key, default=None):
    """Returns a field of the entry's `check` for this version."""
    scope = Scope(entry, version_of(version), release_of(entry, version, {}))
    return scope.evaluate(entry.get("check", {}).get(key, default)).value


def cases(entry, version):
    """Returns releases by label: the defaults, another release name, and each modelled value changed."""
    base = setting(entry, version, "values", {})
    found = {"defaults": release_of(entry, version, base), "release name": release_of(entry, version, base, "other")}
    for key, declared in entry.get("values", {}).items():
        for value in declared["try"]:
            values = base
            for own in (*declared.get("with", {}).items(), (key, value)):
                values = merge(values, nested(*own))
            found[f"{key}={json.dumps(value)}"] = release_of(entry, version, values)
    return found


def predicted(entry, release):
    return [document.data for document in predict(Match(entry, version_of(release.version)), release).rendered]


def digest(facts):
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:12]


def facts_of(entry, objects, namespace):
    """Returns the gates, their backends, the network's workloads and the Namespaces, in a normal form."""
    gates, facts, called = gate_kinds(engine_inputs()), {}, set()

    def named(*kinds):
        own = (item for item in objects if item.get("kind") in kinds)
        return [
            ((dig(item, "metadata", "namespace") or namespace, dig(item, "metadata", "name")), item) for item in own
        ]

    for item in filter(gates.has_object, objects):
        title = f"{item['kind']} {dig(item, 'metadata', 'name')}"
        if item["kind"] not in WEBHOOK_KINDS:
            facts[title] = {"spec": item.get("spec"), "kind": item["kind"]}
        for hook in item.get("webhooks") or ():
            facts[f"{title} {hook['name']}"] = _webhook(hook, item["apiVersion"].endswith("beta1"))
            called.add(tuple(dig(hook, "clientConfig", "service", key) for key in ("namespace", "name")))
    selectors = {name: dig(item, "spec", "selector") or {} for name, item in named("Service") if name in called}
    facts |= {f"Service {'/'.join(name)}": selector for name, selector in selectors.items()}
    providers = [part for parts in read_rules("providers").values() for part in parts]
    for name, item in named(*WORKLOAD_KINDS):
        pod = _pod(item)
        serves = any(own[0] == name[0] and s and s.items() <= pod["labels"].items() for own, s in selectors.items())
        provides = item["kind"] != "Pod" and any(part in image for image in pod["images"] for part in providers)
        if dig(item, "spec", "replicas") != 0 and (serves or provides):
            # A registry changes between releases, and judging reads only the image's name.
            pod["images"] = [re.split("[:@]", image.partition("@")[0].rpartition("/")[2])[0] for image in pod["images"]]
            issued = {dig(own, "spec", "secretName") for _, own in named("Certificate")}
            pod["secrets"] = sorted(issued.intersection(pod["secrets"]))
            facts[f"{item['kind']} {'/'.join(name)}"] = pod
    for name, item in named("Namespace"):
        facts[f"Namespace {name[1]}"] = dig(item, "metadata", "labels")
    return _normal(facts, _STAMPS.union(dig(entry, "check", "ignore") or ()))


def _webhook(hook, is_beta):
    rules = [
        {key: sorted(value) if isinstance(value, list) else value for key, value in {"scope": "*", **rule}.items()}
        for rule in hook.get("rules") or ()
    ]
    return {
        "rules": rules,
        "failurePolicy": hook.get("failurePolicy") or ("Ignore" if is_beta else "Fail"),
        "matchPolicy": hook.get("matchPolicy") or ("Exact" if is_beta else "Equivalent"),
        "timeoutSeconds": hook.get("timeoutSeconds") or (30 if is_beta else 10),
        "service": [dig(hook, "clientConfig", "service", key) for key in ("namespace", "name")],
        "url": dig(hook, "clientConfig", "url"),
        **{key: hook.get(key) for key in ("namespaceSelector", "objectSelector", "matchConditions")},
    }


def _pod(item):
    pod = item if item["kind"] == "Pod" else dig(item, "spec", "template")
    spec = dig(pod, "spec") or {}
    return {
        "labels": dig(pod, "metadata", "labels") or {},
        "hostNetwork": bool(spec.get("hostNetwork")),
        "images": [str(container.get("image")) for container in (spec.get("containers") or ())[:1]],
        "secrets": list(filter(None, (dig(volume, "secret", "secretName") for volume in spec.get("volumes") or ()))),
    }


def _normal(value, ignored):
    if isinstance(value, list):
        return [_normal(item, ignored) for item in value]
    if isinstance(value, dict):
        kept = {key: _normal(item, ignored) for key, item in value.items() if key not in ignored}
        return {key: item for key, item in kept.items() if item not in (None, [], {})}
    return value
