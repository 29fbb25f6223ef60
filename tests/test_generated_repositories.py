"""A hazard is found wherever a generated repository deploys it."""

import contextlib
import tempfile
from pathlib import Path

from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

import vaplint
from tests.support import (
    argo,
    binding,
    checked,
    dump,
    flux,
    kustomize,
    local_chart,
    local_release,
    need,
    obj,
    policy,
    text_of,
    verdicts,
    write,
)

# Each layout writes one policy into a folder, and makes `mode` its failurePolicy by the layout's own means.
# It returns the file that holds the policy.


def gate(name, mode):
    return policy(name, failurePolicy=mode), binding(name)


def opposite(mode):
    return "Ignore" if mode == "Fail" else "Fail"


def patch(name, mode):
    target = {"kind": "ValidatingAdmissionPolicy", "name": name}
    return {"target": target, "patch": f"- {{op: replace, path: /spec/failurePolicy, value: {mode}}}"}


def base(name, mode):
    write(f"bases/{name}/gate.yaml", *gate(name, mode))
    kustomize(f"bases/{name}", "gate.yaml")
    return f"bases/{name}/gate.yaml"


def chart(folder, name, default):
    local_chart(folder, text_of(*gate(name, "MODE")).replace("MODE", "{{ .Values.mode }}"), {"mode": default})
    return f"{folder}/templates/all.yaml"


def loose(folder, name, mode):
    write(f"{folder}/gate.yaml", *gate(name, mode))
    return f"{folder}/gate.yaml"


def listed(folder, name, mode):
    write(f"{folder}/list.yaml", dump(*gate(name, mode)))
    return f"{folder}/list.yaml"


def overlay(folder, name, mode):
    kustomize(folder, f"../../bases/{name}", patches=[patch(name, mode)])
    return base(name, opposite(mode))


def component(folder, name, mode):
    header = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}
    kustomize(f"components/{name}", patches=[patch(name, mode)], **header)
    kustomize(folder, f"../../bases/{name}", components=[f"../../components/{name}"])
    return base(name, opposite(mode))


def helm_charts(folder, name, mode):
    kustomize(folder, helmCharts=[{"name": name, "releaseName": name, "valuesInline": {"mode": mode}}])
    return chart(f"{folder}/charts/{name}", name, opposite(mode))


def flux_patches(folder, name, mode):
    write(f"{folder}/sync.yaml", flux(name, f"./bases/{name}", patches=[patch(name, mode)]))
    return base(name, opposite(mode))


def flux_variables(folder, name, mode):
    write(f"{folder}/sync.yaml", flux(name, f"./bases/{name}", postBuild={"substitute": {"MODE": mode}}))
    return base(name, f"${{MODE:={opposite(mode)}}}")


def flux_chart(folder, name, mode):
    write(f"{folder}/release.yaml", local_release(f"charts/{name}", values={"mode": mode}))
    return chart(f"charts/{name}", name, opposite(mode))


def post_renderer(folder, name, mode):
    renderers = [{"kustomize": {"patches": [patch(name, mode)]}}]
    write(f"{folder}/release.yaml", local_release(f"charts/{name}", postRenderers=renderers))
    return chart(f"charts/{name}", name, opposite(mode))


def argo_chart(folder, name, mode):
    helm = {"parameters": [{"name": "mode", "value": mode}]}
    write(f"{folder}/app.yaml", argo(name, path=f"charts/{name}", helm=helm))
    return chart(f"charts/{name}", name, opposite(mode))


LAYOUTS = [
    *(loose, listed, overlay, component, helm_charts),
    *(flux_patches, flux_variables, flux_chart, post_renderer, argo_chart),
]
NAMES = ["a", "zz", "prod", "test", "values", "webhook", "policy", "base"]


def build(deployer, layouts, hazard):
    """Returns the verdict that the hazard must get. The parts go to two clusters in turn."""
    expected = None
    for number, layout in enumerate(layouts):
        name, folder, cluster = f"part{number}", f"apps/part{number}", ("east", "west")[number % 2]
        path = layout(folder, name, "Fail" if number == hazard else "Ignore")
        if deployer == "flux":
            write(f"clusters/{cluster}/{name}.yaml", flux(f"sync-{name}", f"./{folder}"))
        elif deployer == "argo":
            write(f"argo/{name}.yaml", argo(f"sync-{name}", {"name": cluster}, path=folder))
        if number == hazard:
            expected = "error", name, path, cluster
    return expected


def write_unrelated(names):
    paths = [Path(f"apps/part0/{name}-extra.yaml" if name == "a" else f"misc/{name}/{name}.yaml") for name in names]
    for number, path in enumerate(paths):
        write(path, obj("v1", "ConfigMap", f"unrelated{number}"))
    return paths


def each_layout(test):
    for number, layout in enumerate(LAYOUTS):
        deployer = "argo" if layout is argo_chart else ("flux", "none")[number % 2]
        test = example(deployer, [layout], 0, NAMES)(test)
    return test


# The examples are small already, and shrinking one would take minutes of rendering.
@settings(max_examples=settings().max_examples // 10, phases=[Phase.explicit, Phase.generate])
@each_layout
@given(
    st.sampled_from(["flux", "argo", "none"]),
    st.lists(st.sampled_from(LAYOUTS), min_size=2, max_size=3),
    st.integers(0, 5),
    st.permutations(NAMES),
)
def test_a_deployed_hazard_is_an_error_at_its_place(deployer, layouts, position, names):
    need("kustomize", "helm")
    if len(layouts) > 1 and deployer == "none" and {flux_patches, flux_variables, argo_chart}.intersection(layouts):
        deployer = "flux"  # beside a deployer, a part that none applies would not be deployed
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        expected = build(deployer, layouts, position % len(layouts))
        unrelated = write_unrelated(names[:4])
        report = checked()
        assert not [entry for entry in report.unread if entry.broken]
        (verdict,) = verdicts(report)
        assert verdict[:3] == expected[:3]
        # An Application with no destination of its own applies to Argo CD's cluster, and not to its parent's.
        if deployer == "flux" or (deployer == "argo" and layouts[position % len(layouts)] is not argo_chart):
            assert verdict == expected
        for path in unrelated:
            path.unlink()
        write_unrelated(names[:3:-1])
        (after,) = verdicts(vaplint.check())
        assert after == verdict
