"""A path reaches a command through each of the ways in which a shell gives values to variables and words."""

import pytest

from tests.support import (
    checked,
    clusters_with_errors,
    guard_verdict,
    unreached_chart,
    unreached_hazard,
    unread,
    verdicts,
    write,
    write_all,
)

GUARD = "infra/guard/all.yaml"
DIR = "infra/guard"
APPLY = "kubectl apply -f"
UP = f'up() {{\n  {APPLY} "$1"\n}}\n'
OPTIONS = f'D=other\nwhile [ $# -gt 0 ]; do\n  case $1 in\n    BRANCH;;\n  esac\n  shift\ndone\n{APPLY} "$D"'

# The text of a script, the arguments with which another runs it, and whether it applies the gate.
COMMAND_STARTS = [
    (f'case $1 in\n  prod) D={DIR} ;;\n  *) D=other ;;\nesac\n{APPLY} "$D"', "prod", True),
    (f'case $1 in a) D=other;; b | c) D={DIR};; esac\n{APPLY} "$D"', "b", True),
    (f'case $1 in\n  a) PART=shop ;;\nesac\n{APPLY} "infra/$PART"', "a", False),
    (OPTIONS.replace("BRANCH", '-d|--dir) D="$2"; shift'), f"--dir {DIR}", True),
    (f'while getopts d: o; do\n  case $o in\n    d) D=$OPTARG;;\n  esac\ndone\n{APPLY} "$D"', f"-d {DIR}", True),
    (f"{UP}case $1 in\n  prod) up {DIR} ;;\nesac", "prod", True),
    (f"{UP}until up {DIR}; do sleep 1; done", "", True),
    (f"{UP}CONTEXT=prod up {DIR}", "", True),
    (f'{UP}retry() {{ shift; "$@"; }}\nretry 3 up {DIR}', "", True),
    (f"{UP}yamllint $(pwd) up {DIR}", "", False),
]
EXPANSIONS = [
    (OPTIONS.replace("BRANCH", '--dir=*) D="${1#*=}"'), f"--dir={DIR}", True),
    (OPTIONS.replace("BRANCH", '--dir=*) D="${1#--dir=}"'), f"--dir={DIR}", True),
    (OPTIONS.replace("BRANCH", '--dir=*) D="${1#*=}"'), f"--dir=other {DIR}", False),
    (f'for f in infra/*/all.yaml; do {APPLY} "${{f%/*}}"; done', "", True),
    (f'for f in infra/*/all.yaml; do {APPLY} "${{f%/all.yaml}}"; done', "", True),
    (f'D=./{DIR}\n{APPLY} "${{D#./}}"', "", True),
    (f'{APPLY} "${{1:-}}"', DIR, True),
    (f'TOP=infra\n{APPLY} "${{1:-$TOP/guard}}"', "", True),
    (f'{APPLY} "${{1:-${{D:-$(pwd)/{DIR}}}}}"', "", True),
    (f'PART=shop\n{APPLY} "${{1:-infra/$PART}}"', "", False),
    (f'{APPLY} "$(readlink -f {DIR})"', "", True),
    (f'for d in {{infra,old}}/{{shop,guard}}; do {APPLY} "$d"; done', "", True),
    (f'for d in infra/{{shop,cart}}; do {APPLY} "$d"; done', "", False),
    (f'for f in {DIR}/[a-c]*.y?ml; do {APPLY} "$f"; done', "", True),
    (f'for f in {DIR}/[!a]*.yaml; do {APPLY} "$f"; done', "", False),
    (f'shopt -s globstar\nfor f in **/all.yaml; do {APPLY} "$f"; done', "", True),
    (f"kubectl apply --filename={{other,{DIR}}}", "", True),
]
VALUES = [
    (f': "${{D:={DIR}}}"\n{APPLY} "$D"', "", True),
    (f'D=(other {DIR})\nfor i in "${{!D[@]}}"; do {APPLY} "${{D[$i]}}"; done', "", True),
    (f'declare -A D=(\n  [a]={DIR}\n)\n{APPLY} "${{D[$1]}}"', "a", True),
    (f'declare -A D\nD["a"]={DIR}\n{APPLY} "${{D["a"]}}"', "", True),
    (f'declare -A D=([{DIR}]=other)\nfor d in "${{D[@]}}"; do {APPLY} "$d"; done', "", False),
    (f'for d; do\n  {APPLY} "$d"\ndone', f"other {DIR}", True),
    (f'mapfile -t ALL < <(find infra -name "*.yaml")\nfor f in "${{ALL[@]}}"; do {APPLY} "$f"; done', "", True),
    (f'ALL=$(ls -d infra/*)\nwhile read -r d; do\n  {APPLY} "$d"\ndone <<< "$ALL"', "", True),
    (f"for f in $(git ls-files 'infra/*.yaml'); do {APPLY} $f; done", "", True),
    (f"for f in $(git ls-files 'infra/*.json' other); do {APPLY} $f; done", "", False),
    (f"git diff --name-only HEAD~1 -- infra/ | xargs -n1 {APPLY}", "", True),
    (f"ls -d infra/* | xargs -I DIR {APPLY} DIR --wait", "", True),
    (f"ls -d infra/* | xargs -I% sh -c '{APPLY} %'", "", True),
    (f'cat > a.yaml <<END\nkind: Pod\nspec:\n  path: {DIR}\nEND\n{APPLY} "$path"', "", False),
    (f"select d in infra/*; do {APPLY} $d; break; done <<< 1", "", True),
    (f'PART=shop\nread -r -p "Which? " PART <<< guard\n{APPLY} "infra/$PART"', "", True),
    (f"git diff --name-only HEAD~1 -- other | xargs -n1 {APPLY}", "", False),
]
SHORTHANDS = [
    (f'FLAGS=(-n a)\nFLAGS+=(-f {DIR})\nkubectl apply "${{FLAGS[@]}}"', "", True),
    (f'D={DIR}\nFLAGS="--filename=$D"\nkubectl apply $FLAGS', "", True),
    (f'FLAGS="--cache-dir {DIR} -f other"\nkubectl apply $FLAGS', "", False),
    (f'up() {{ kubectl apply --server-side "$@"; }}\nD={DIR}\nup -n a -f "$D"', "", True),
    (f'down() {{ kubectl delete "$@"; }}\nup() {{ kubectl apply "$@"; }}\ndown -f {DIR}\nup -f other', "", False),
    (f"kubectl -f {DIR} apply", "", True),
    ('kubectl apply --prune "$@"', f"-f {DIR}", True),
    (f'UP="kubectl apply --server-side"\n$UP -f {DIR}', "", True),
    (f'UP=({APPLY})\ncd infra && "${{UP[@]}}" guard', "", True),
    (f'UP="${{UP:-{APPLY}}}"\ncat {GUARD} | $UP -', "", True),
    (f'UP="{APPLY}"\necho $UP {DIR}\nyamllint $UP {DIR}\n$UP_TO {DIR}', "", False),
    (f'TRY="kubectl apply --dry-run=server"\n$TRY -f {DIR}', "", False),
    (f"shopt -s expand_aliases\nalias kaf='{APPLY}'\nkaf {DIR}", "", True),
    (f'kubectl "${{1:-apply}}" -f {DIR}', "", True),
    (f"cat {GUARD} | kubectl $1 -f -", "apply", True),
    (f"ACTION=delete\nkubectl $ACTION -f {DIR}", "", False),
    (f"kubectl $FLAGS delete -f {DIR}", "", False),
]


@pytest.mark.parametrize(("text", "arguments", "is_applied"), [*COMMAND_STARTS, *EXPANSIONS, *VALUES, *SHORTHANDS])
def test_a_script(text, arguments, is_applied):
    unreached_hazard(GUARD)
    write_all({"apply.sh": text, "up.sh": f"./apply.sh {arguments}"})
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=is_applied)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".gitlab-ci.yml", f"up:\n  script:\n    - export D={DIR}\n    - {APPLY} $D"),
        ("up.yml", f"steps:\n  - run: D={DIR}; {APPLY} $D"),
        ("Makefile", f"UP = $(KUBECTL) apply --server-side\nup:\n\t@$(UP) -f {DIR}"),
        ("Makefile", f"up:\n\t@D={DIR}; {APPLY} $$D"),
        ("up.yml", f'steps:\n  - run: echo "D={DIR}" >> "$GITHUB_ENV"\n  - run: {APPLY} $D'),
        ("up.yml", f"- run: echo a-b={DIR} >> $GITHUB_OUTPUT\n- run: {APPLY} ${{{{ steps.a.outputs.a-b }}}}"),
        ("Jenkinsfile", f"environment {{\n  D = '{DIR}'\n}}\nsh \"{APPLY} ${{env.D}}\""),
        ("Jenkinsfile", f"def all = ['other', '{DIR}']\nfor (d in all) {{\n  sh \"{APPLY} ${{d}}\"\n}}"),
        ("up.ps1", f"foreach ($d in @('other', '{DIR}')) {{\n  {APPLY} $d\n}}"),
        ("up.ps1", f"$env:D = '{DIR}'\n{APPLY} $env:D"),
        ("up.mjs", f"const d = '{DIR}';\nawait $`{APPLY} ${{d}}`"),
        ("up.py", f'for d in ("other", "{DIR}"):\n    os.system(f"{APPLY} {{d}}")'),
        ("up.py", f'ALL = [\n    "{DIR}",\n]\nfor d in ALL:\n    run(["kubectl", "apply", "-f", d, "--wait"])'),
        ("up.py", f'PART = choose("shop")\nos.system(f"{APPLY} infra/{{PART}}")'),
    ],
)
def test_another_file(path, text):
    unreached_hazard(GUARD)
    write(path, f"{text}\n")
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=True)


@pytest.mark.parametrize(("name", "clusters"), [("prod", [("prod",)]), ("dev", [])])
def test_the_values_of_a_chart_in_an_array(name, clusters):
    unreached_chart()
    write("up.sh", f'FLAGS+=(--values guard/values-{name}.yaml)\nhelm install a guard "${{FLAGS[@]}}"\n')
    assert clusters_with_errors() == clusters


def test_a_remote_chart_after_a_variable_is_listed():
    unreached_hazard(GUARD)
    write("up.sh", 'UP="helm upgrade --install"\n$UP kyverno kyverno/kyverno\n')
    assert [place for place, _ in unread()] == ["up.sh:2"]
