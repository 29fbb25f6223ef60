"""Output that reaches a cluster counts as applied, whichever way it takes and whichever program prints it."""

import pytest

from tests.support import checked, guard_verdict, kustomize, need, obj, unreached_hazard, unread, verdicts, write

GUARD = "infra/guard/all.yaml"
K3S = "/var/lib/rancher/k3s/server/manifests"
# RENDER stands for the command that prints the objects.
TO_A_CLUSTER = [
    "RENDER | kubectl create -f -",
    "RENDER | kubectl apply -f /dev/stdin",
    "RENDER | kapp -n shop deploy -a guard -f -",
    "RENDER | $DEPLOY apply $FLAGS",
    "RENDER | kubectl apply -f ${INPUT:--}",
    "RENDER | sed 's/ #.*//' > a.yaml\nkubectl apply -f a.yaml",
    "RENDER > ${NAME%.in}.yaml\nkubectl apply -f ${NAME%.in}.yaml",
    'up() { echo "$1" | kubectl apply -f -; }\nALL=$(RENDER)\nup "$ALL"',
    'render() { RENDER > "$1"; }\nrender a.yaml\nkubectl apply -f a.yaml',
    "out=`RENDER | oc apply -f -`\nnow=`date`",
    'run "RENDER | oc apply -f -\\n"',
    "RENDER | \\\n  $DEPLOY apply --server-side",
    "RENDER | sed 's/a/b/; s/c/d/' | kubectl apply -f -",
    "RENDER | yq '\n  .a = 1 |\n  .b = 2\n' | kubectl apply -f -",
    f"RENDER > {K3S}/guard.yaml",
    f"RENDER | sudo tee {K3S}/guard.yaml",
    f"RENDER > out.yaml\ncp out.yaml {K3S}/",
    "RENDER > out.yaml\nkapp deploy -a guard --file out.yaml",
    "RENDER > out.yaml; kubectl apply -f ./out.yaml",
    "RENDER | tee -a out.yaml\nkubectl apply -f .",
    "RENDER >> out/a.yaml\nkubectl apply -f out/*.yaml",
    "RENDER > out/b/a.yaml && kubectl apply -Rf out/",
    "RENDER > out/a.yaml\nkubectl apply -k out",
    "RENDER > out/a.yaml\nkustomize build out | kubectl apply -f -",
    "RENDER > {{ .TMP }}/a.yaml\nkubectl apply -f {{ .TMP }}/a.yaml",
    "RENDER > a.yaml\nscp a.yaml node:/tmp/\nssh node kubectl apply -f /tmp/a.yaml",
    "RENDER > a.yaml\ncat a.yaml | kubectl apply -f -",
    "RENDER > a.yaml\nenvsubst < a.yaml > b.yaml\nmv b.yaml c.yaml\nkubectl apply -f c.yaml",
    'TMP=$(mktemp -d)\nRENDER > "$TMP/$NAME.yaml"\nkubectl apply -f "${TMP}"',
    'OUT=/tmp/a.yaml\nRENDER > "$OUT"\nkubectl apply -f /tmp/a.yaml',
    'up() {\n  local file=$1\n  kubectl apply -f "$file"\n}\nTMP=$(mktemp)\nRENDER > "$TMP"\nup "$TMP"',
    'ALL=$(RENDER)\necho "$ALL" | kubectl apply -f -',
    'ALL="$(RENDER | envsubst)"\nkubectl apply -f - <<< "${ALL}"',
    "up() {\n  local all=$(RENDER)\n  printf '%s\\n' \"$all\" > a.yaml\n}\nkubectl apply -f a.yaml",
    'echo "$(RENDER)" | kubectl apply -f -',
    'kubectl apply -f - <<< "$(RENDER)"',
    "kubectl apply -f <(RENDER)",
    "kubectl apply -f <(cat other.yaml) -f <(RENDER | envsubst)",
    "kubectl apply -f - < <(RENDER)",
    "render() {\n  RENDER\n}\nrender | kubectl apply -f -",
    "render() { RENDER; }\nALL=$(render)\necho $ALL | kubectl apply -f -",
    "up() {\n  kubectl apply -f -\n}\nRENDER | up",
    "for a in b c; do RENDER; done | kubectl apply -f -",
    "for a in b c; do\n  RENDER\ndone > all.yaml\nkubectl apply -f all.yaml",
    "{ RENDER; cat other.yaml; } | kubectl apply -f -",
    '{\n  echo ---\n  RENDER # a }\n  echo "${A} :)"\n} > all.yaml\nkubectl apply -f all.yaml',
    "( RENDER && echo --- ) |\n  kubectl apply -f -",
    "(\n  for a in b c; do\n    RENDER\n  done\n) | kubectl apply -f -",
    "(\n  case $A in\n    a) RENDER ;;\n    b) cat other.yaml ;;\n  esac\n) | kubectl apply -f -",
    'if [ -n "$A" ]; then\n  RENDER\nelse\n  cat other.yaml\nfi | kubectl apply -f -',
    'ALL=$(echo ---; RENDER; echo ---)\necho "$ALL" | kubectl apply -f -',
    'ALL="$(\n  RENDER\n)"\nkubectl apply -f - <<< "$ALL"',
    "kubectl apply -f <(\n  echo ---\n  RENDER\n)",
    "render() {\n  { RENDER; echo; } | envsubst\n}\nrender | kubectl apply -f -",
    "render()\n{\n  RENDER\n}\nALL=$(echo ---; render)\necho $ALL | kubectl apply -f -",
    "render() (\n  RENDER\n)\nrender | kubectl apply -f -",
    "RENDER | (cd /tmp && kubectl apply -f -)",
    "RENDER | { read -r first; kubectl apply -f -; }",
    "up:\n\t@{ RENDER; \\\n\t  echo ---; } | kubectl apply -f -",
]
ELSEWHERE = [
    "RENDER | kubectl apply --dry-run=server -f -",
    "kubectl apply -f <(RENDER) --dry-run=server",
    "RENDER | kubectl apply -f other.yaml",
    "kubectl diff -f <(RENDER)",
    "RENDER | kyverno apply rules --resource -",
    "RENDER | kubeconform # | kubectl apply -f -",
    "RENDER || cat other.yaml | kubectl apply -f -",
    "RENDER > out.yaml\nkubectl apply --dry-run=server -f out.yaml",
    "RENDER > out.yaml\n# kubectl apply -f out.yaml\n# cat out.yaml | kubectl apply -f -",
    "RENDER > out.yaml\nyq . other.yaml | kubectl apply -f -",
    "RENDER > out/a.yaml\nkubectl apply -f out/b.yaml -f .",
    "RENDER 2> out.yaml\nkubectl apply -f out.yaml",
    'RENDER > "$A"\nkubectl apply -f "$B" -f .',
    "RENDER | yq -o yaml > /dev/null\nkubectl create ns a --dry-run -o yaml | kubectl apply -f - > /dev/null",
    'NAME=$(RENDER | head -1)\necho "name: $NAME" | kubectl apply -f -',
    'a() {\n  local all=$(RENDER)\n}\nb() {\n  local all=$(cat other.yaml)\n  echo "$all" | kubectl apply -f -\n}',
    "render() {\n  RENDER > /dev/null\n  cat other.yaml\n}\nrender | kubectl apply -f -",
    "check() {\n  RENDER\n}\nrender() {\n  cat other.yaml\n}\ncheck\nrender | kubectl apply -f -",
    "for a in b c; do\n  RENDER\ndone\ncat other.yaml | kubectl apply -f -",
    "a() { b; RENDER; }\nb() { a; }\ncat x > y\ncat y > x\nkubectl apply -f x",
    "{ RENDER; } | kubeconform\n{ cat other.yaml; } | kubectl apply -f -",
    "{ RENDER > /dev/null; cat other.yaml; } | kubectl apply -f -",
    "{\n  RENDER >&2\n  cat other.yaml\n} | kubectl apply -f -",
    "(\n  RENDER\n  cat other.yaml | kubectl apply -f -\n)",
    "if true; then\n  RENDER\nfi\ncat other.yaml | kubectl apply -f -",
    "NAME=$(\n  RENDER\n)\ncat other.yaml | kubectl apply -f -",
    "echo ':-('\nRENDER\necho ':-)' | kubectl apply -f -",
    "(\n  RENDER\n) > a.log && cat other.yaml | kubectl apply -f -",
]
WAYS = [*((text, True) for text in TO_A_CLUSTER), *((text, False) for text in ELSEWHERE)]


def write_script(text, command):
    write("up.sh", f"{text.replace('RENDER', command)}\n")


@pytest.mark.parametrize(("text", "is_applied"), WAYS)
def test_a_file(text, is_applied):
    unreached_hazard(GUARD)
    write_script(text, f"envsubst < {GUARD}")
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=is_applied)


@pytest.mark.parametrize(
    ("text", "is_applied"),
    [
        *WAYS,
        ("RENDER -o out\nkubectl apply -f out/guard.yaml", True),
        ('echo "Run kubectl apply -f <(RENDER)."', False),
    ],
)
def test_a_kustomization(text, is_applied):
    need("kustomize")
    unreached_hazard(GUARD)
    kustomize("infra/guard", "all.yaml")
    write_script(text, "kustomize build infra/guard")
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=is_applied)


@pytest.mark.parametrize(
    ("text", "is_applied"),
    [
        *WAYS,
        ("RENDER --output-dir out\nkubectl apply -R -f out/kyverno/templates", True),
        ("kubectl apply -f <(RENDER --dry-run=server)", True),
        ("RENDER > kept.yaml\nkubectl apply -f kept.yaml", False),
    ],
)
def test_a_remote_chart_is_listed_at_its_line(text, is_applied):
    write("kept.yaml", obj("v1", "ConfigMap", "settings"))
    write_script(text, "helm template k kyverno/kyverno")
    line = text.partition("RENDER")[0].count("\n") + 1
    reason = "this helm command installs the chart kyverno, which may have webhooks or policies"
    assert unread() == ([(f"up.sh:{line}", reason)] if is_applied else [])
