"""Output that one script prints or writes, and another applies, counts as applied."""

import pytest

from tests.support import checked, guard_verdict, kustomize, need, obj, unreached_hazard, unread, verdicts, write

GUARD = "infra/guard/all.yaml"
# The script that renders, with RENDER for its command; the step of a workflow; and whether that applies the output.
WAYS = [
    ("RENDER > dist/all.yaml", "kubectl apply -f dist/all.yaml", True),
    ("OUT=dist\nRENDER > $OUT/all.yaml", "kubectl apply -f ${{ github.workspace }}/dist", True),
    ('RENDER > "$ROOT/dist/$ENV.yaml"', "envsubst < dist/$STAGE.yaml | kubectl apply -f -", True),
    ("RENDER > /tmp/a.yaml\nmv /tmp/a.yaml out.yaml", "kubectl apply -f ./out.yaml", True),
    ("RENDER", "./bin/render.sh prod | kubectl apply -f -", True),
    ("main() {\n  RENDER | yq .\n}\nmain", 'bash "$ROOT/bin/render.sh" > a.yaml\nkubectl apply -f a.yaml', True),
    ("RENDER > dist/all.yaml", "kubectl apply -f dist/other.yaml", False),
    ("RENDER > dist/all.yaml", "kubectl apply --dry-run=server -f dist/all.yaml", False),
    ("RENDER > out.yaml", "envsubst < other.yaml > out.yaml\nkubectl apply -f out.yaml", False),
    ("RENDER > out.yaml", "kubectl apply -f .", False),
    ('RENDER > "$OUT"', 'kubectl apply -f "$OUT"', False),
    ("RENDER > build/a.yaml", "kustomize build shop | kubectl apply -f -", False),
    ("RENDER > kept.yaml", "kubectl apply -f kept.yaml", False),
    ("RENDER", "./bin/render.sh | kubeconform\nkubectl apply -f other.yaml", False),
    ("RENDER", "./other/render.sh | kubectl apply -f -", False),
    ("RENDER > /dev/null\ncat other.yaml", "./bin/render.sh | kubectl apply -f -", False),
    ("check() {\n  RENDER\n}\ncat other.yaml", "./bin/render.sh | kubectl apply -f -", False),
]


def write_scripts(renders, applies, command):
    write("kept.yaml", obj("v1", "ConfigMap", "settings"))
    write("bin/render.sh", f"{renders.replace('RENDER', command)}\n")
    lines = "".join(f"      {line}\n" for line in applies.splitlines())
    write(".github/workflows/deploy.yml", f"steps:\n  - run: |\n{lines}")


@pytest.mark.parametrize("command", [f"envsubst < {GUARD}", "kustomize build infra/guard"])
@pytest.mark.parametrize(("renders", "applies", "is_applied"), WAYS)
def test_a_local_source(renders, applies, is_applied, command):
    unreached_hazard(GUARD)
    if "kustomize" in command:
        need("kustomize")
        kustomize("infra/guard", "all.yaml")
    write_scripts(renders, applies, command)
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=is_applied)


@pytest.mark.parametrize(("renders", "applies", "is_applied"), WAYS)
def test_a_remote_chart_is_listed_where_it_is_rendered(renders, applies, is_applied):
    write_scripts(renders, applies, "helm template k kyverno/kyverno")
    line = renders.partition("RENDER")[0].count("\n") + 1
    assert [place for place, _ in unread()] == [f"bin/render.sh:{line}"] * is_applied


def test_of_two_scripts_with_one_name_the_nearer_is_run():
    unreached_hazard(GUARD)
    write("a/render.sh", f"envsubst < {GUARD}\n")
    write("b/render.sh", "envsubst < other.yaml\n")
    write("b/up.sh", "./render.sh | kubectl apply -f -\n")
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=False)


def test_a_makefile_renders_what_a_script_applies():
    need("kustomize")
    unreached_hazard(GUARD)
    kustomize("infra/guard", "all.yaml")
    write("Makefile", "OUT ?= dist\nrender:\n\t$(KUSTOMIZE) build infra/guard -o $(OUT)\n")
    write("up.sh", "make render\nkubectl apply -f dist/guard.yaml\n")
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=True)
