"""Writes the inputs of each benchmark into a folder."""

import json
from collections.abc import Iterator
from pathlib import Path
from random import Random

import yaml

from benchmarks import objects
from benchmarks.objects import Data


def _yaml(documents: list[Data] | list[list[Data]]) -> str:
    return yaml.dump_all(documents, Dumper=yaml.CSafeDumper)


def _write(path: Path, documents: list[Data]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_yaml(documents))


def _gates(rng: Random, policies: int, webhooks: int, at_fault: bool = True) -> Iterator[list[Data]]:
    """One gate in ten is at fault."""
    yield from (objects.policy(rng, index, at_fault and index % 10 == 0) for index in range(policies))
    yield from (objects.webhook(rng, index, at_fault and index % 10 == 9) for index in range(webhooks))


def _mixed(rng: Random, count: int) -> Iterator[list[Data]]:
    """About half of the bytes are CRDs."""
    yield from _gates(rng, 20, 10)
    for index in range(count - 30):
        is_crd = index % 48 == 0
        yield (
            [objects.crd(rng, f"vendor{index}.example.org", "Widget", 11)]
            if is_crd
            else objects.application(rng, f"app-{index}", f"team-{index % 50}")
        )


def repository(folder: Path) -> None:
    for index, documents in enumerate(_mixed(Random(1), 5000)):
        _write(folder / f"group-{index % 100}" / f"{index}.yaml", documents)


def small(folder: Path, at_fault: bool) -> None:
    rng = Random(2)
    applications = (objects.application(rng, f"app-{index}", "shop") for index in range(20))
    for index, documents in enumerate((*_gates(rng, 2, 1, at_fault), *applications)):
        _write(folder / f"{index}.yaml", documents)


def dump(path: Path, size: int) -> None:
    """In kubectl's layout, as YAML or JSON."""
    as_json = path.suffix == ".json"
    with path.open("w") as file:
        file.write('{\n    "apiVersion": "v1",\n    "items": [\n' if as_json else "apiVersion: v1\nitems:\n")
        for index, documents in enumerate(_mixed(Random(3), 1 << 30)):
            if file.tell() > size:
                break
            text = json.dumps({"": documents}, indent=4)[12:-8] if as_json else _yaml([documents])
            file.write(",\n" * (as_json and index > 0) + text)
        file.write('\n    ],\n    "kind": "List"\n}\n' if as_json else "kind: List\n")


def many_gates(folder: Path, scale: int) -> None:
    _write(folder / "namespaces.yaml", [objects.namespace(f"team-{index}") for index in range(50 * scale)])
    for index, documents in enumerate(_gates(Random(4), 100 * scale, 20 * scale)):
        _write(folder / f"{index}.yaml", documents)


def overlays(folder: Path) -> list[Path]:
    rng = Random(5)
    _write(folder / "base" / "app.yaml", objects.application(rng, "app", "shop"))
    _write(folder / "base" / "kustomization.yaml", [{"resources": ["app.yaml"]}])
    folders = [folder / "overlays" / f"site-{index}" for index in range(200)]
    for index, overlay in enumerate(folders):
        has_gate = index % 40 == 0
        if has_gate:
            _write(overlay / "policy.yaml", objects.policy(rng, index, True))
        resources = ["../../base", *(["policy.yaml"] if has_gate else [])]
        _write(overlay / "kustomization.yaml", [{"resources": resources, "namespace": overlay.name}])
    return folders


def policies(folder: Path, count: int) -> None:
    rng = Random(6)
    for index in range(count):
        _write(folder / f"{index}.yaml", objects.policy(rng, index, True))


def overlays_of_a_faulty_base(folder: Path, count: int) -> None:
    _write(folder / "base" / "gate.yaml", objects.policy(Random(7), 0, True))
    _write(folder / "base" / "kustomization.yaml", [{"resources": ["gate.yaml"]}])
    for index in range(count):
        own = {"resources": ["../../base"], "commonAnnotations": {"site": str(index)}}
        _write(folder / "overlays" / f"site-{index}" / "kustomization.yaml", [own])


def conditional_webhooks(folder: Path, count: int) -> None:
    rng = Random(8)
    for index in range(count):
        _write(folder / f"{index}.yaml", objects.conditional_webhook(rng, index))


def fleet(folder: Path) -> Path:
    """Writes eight Flux clusters with overlays and releases of a local chart. Returns one application's file."""
    rng = Random(9)
    chart = folder / "charts" / "service"
    _write(chart / "Chart.yaml", [{"apiVersion": "v2", "name": "service", "version": "1.0.0"}])
    template = _yaml(objects.application(rng, "RELEASE", "shop")).replace("RELEASE", "{{ .Release.Name }}")
    (chart / "templates").mkdir()
    (chart / "templates" / "all.yaml").write_text(template)
    _write(folder / "policies" / "gates.yaml", [*objects.policy(rng, 0, True), *objects.webhook(rng, 1, False)])
    names = [f"app-{index}" for index in range(24)]
    for name in names:
        documents = [*objects.application(rng, name, name), objects.release(f"{name}-worker", "./charts/service")]
        _write(folder / "apps" / name / "base" / "app.yaml", documents)
        _write(folder / "apps" / name / "base" / "kustomization.yaml", [{"resources": ["app.yaml"]}])
    for cluster in (f"site-{index}" for index in range(8)):
        for name in names:
            own = {"resources": ["../base"], "namespace": name, "patches": [{"path": "replicas.yaml"}]}
            _write(folder / "apps" / name / cluster / "replicas.yaml", [objects.replicas(name, rng.randrange(1, 9))])
            _write(folder / "apps" / name / cluster / "kustomization.yaml", [own])
        paths = {"policies": "./policies"} | {name: f"./apps/{name}/{cluster}" for name in names}
        _write(folder / "clusters" / cluster / "sync.yaml", [objects.sync(name, path) for name, path in paths.items()])
    return folder / "apps" / names[0] / "base" / "app.yaml"


def helmfiles(folder: Path, count: int) -> None:
    """Writes a helmfile for each service, with three environments and a templated release of one local chart."""
    _write(folder / "chart" / "Chart.yaml", [{"apiVersion": "v2", "name": "service", "version": "1.0.0"}])
    _write(folder / "chart" / "templates" / "all.yaml", [objects.namespace("shop")])
    _write(folder / "gate.yaml", objects.policy(Random(10), 0, True))
    environments = {name: {"values": [{"replicas": size}]} for size, name in enumerate(("dev", "staging", "prod"), 1)}
    for index in range(count):
        values = {"replicas": "{{ .Values | get `replicas` 1 }}", "site": "{{ .Environment.Name }}"}
        releases = [{"name": f"app-{index}", "chart": "../../chart", "values": [values]}]
        path = folder / "services" / f"app-{index}" / "helmfile.yaml.gotmpl"
        _write(path, [{"environments": environments}, {"releases": releases}])


def releases(folder: Path, count: int) -> None:
    """Writes one Flux cluster in which each release takes its values from a ConfigMap of its own."""
    cluster = folder / "clusters" / "prod"
    _write(cluster / "gate.yaml", objects.policy(Random(11), 0, True))
    for index in range(count):
        _write(cluster / f"app-{index}.yaml", objects.remote_release(f"app-{index:04}"))
