"""A script applies the paths and the output that it gets from the scripts and pipelines which call it."""

import pytest

from tests.support import (
    checked,
    clusters_with_errors,
    deployer_of_another_folder,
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
TAKES_PATH = {"bin/apply.sh": f'{APPLY} "$1"'}
TAKES_DIR = {"bin/apply.sh": f'{APPLY} "$DIR"'}
TAKES_INPUT = {"bin/apply.sh": f"{APPLY} -"}
OWN_MANIFEST = {"bin/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}"}
RECIPE = f"apply:\n\t{APPLY} $(DIR)"
PRINTS = f"render:\n\t@cat {GUARD}\nother:\n\t@cat other.yaml"
FUNCTIONS = {"lib.sh": f'apply() {{\n  {APPLY} "$1"\n}}\nlint() {{\n  yamllint "$1"\n}}'}

# The text of `up.sh`, the other files, and whether `up.sh` applies the gate.
VALUES = [
    (f"./bin/apply.sh {DIR}", TAKES_PATH, True),
    (f"./bin/apply.sh other {DIR}", TAKES_PATH, False),
    (f'UP="$(dirname "$0")/bin/apply.sh"\n"$UP" {DIR}', TAKES_PATH, True),
    (f'UP=bin/apply.sh\nyamllint "$UP" {DIR}', TAKES_PATH, False),
    ("ls -d infra/* | xargs -n1 bin/apply.sh", TAKES_PATH, True),
    ("find infra -name '*.yaml' -exec bin/apply.sh {} \\;", TAKES_PATH, True),
    (f"bin/2 {DIR}", {"bin/2": f'#!/bin/sh\n{APPLY} "$1"'}, True),
    (f"case a in\n  a | b) bin/apply.sh {DIR} ;;\nesac", TAKES_PATH, True),
    (f'for d in other {DIR}; do\n  timeout 60 bash -e "$(dirname "$0")/bin/apply.sh" "$d"\ndone', TAKES_PATH, True),
    (f'TOP=$(cd "$(dirname "$0")" && pwd)\nout=$("$TOP/bin/apply.sh" \\\n  "$TOP/{DIR}")', TAKES_PATH, True),
    ("true && (cd infra && ../bin/apply.sh guard)", TAKES_PATH, True),
    (f"yamllint bin/apply.sh {DIR}\n# bin/apply.sh {DIR}\necho bin/apply.sh {DIR}", TAKES_PATH, False),
    (f"bin/reapply.sh {DIR}\nlint/apply.sh {DIR}", TAKES_PATH | {"bin/reapply.sh": "", "lint/apply.sh": ""}, False),
    (f"bin/all.sh a {DIR}", TAKES_PATH | {"bin/all.sh": 'WHAT=${2:?}\nbin/apply.sh "$WHAT"'}, True),
    (f"bin/a.sh {DIR}", {"bin/a.sh": f'main() {{\n  {APPLY} "$1"\n}}\nmain "$@"'}, True),
    (f"bin/a.sh -n a -d {DIR}", {"bin/a.sh": f'while getopts n:d: o; do\n  D=$OPTARG\ndone\n{APPLY} "$D"'}, True),
    ("bin/a.sh infra shop", {"bin/a.sh": f'{APPLY} "$1/$2"'}, False),
    (f"bin/a.sh {DIR}", {"bin/a.sh": f'cd "$1"\n{APPLY} .'}, True),
    (f"cd {DIR} && ../../bin/a.sh", {"bin/a.sh": f"{APPLY} ."}, True),
    (f"cd {DIR} && ../../bin/a.sh", {"bin/a.sh": f'{APPLY} "$(dirname "$0")"'}, False),
    (f"cd {DIR} && ../../bin/a.sh", {"bin/a.sh": f'cd "$(dirname "$0")"\n{APPLY} .'}, False),
    ("bin/a.sh", {"bin/a.sh": f'up() {{\n  {APPLY} . -R\n}}\ncd "$(dirname "$0")"\nup', **OWN_MANIFEST}, False),
    ('cd "$(echo bin)" && ./a.sh', {"bin/a.sh": f"{APPLY} . -R", **OWN_MANIFEST}, False),
    (f"DIR={DIR} bin/apply.sh", TAKES_DIR, True),
    (f"export DIR={DIR}\nbin/apply.sh", TAKES_DIR, True),
    (f"export DIR={DIR}\nbin/a.sh", {"bin/a.sh": f'DIR=${{DIR:-other}}\n{APPLY} "$DIR"'}, True),
    (f"export DIR={DIR}\nbin/a.sh", {"bin/a.sh": f'DIR=other\n{APPLY} "$DIR"'}, False),
    (f"DIR={DIR} bin/a.sh", {"bin/a.sh": f'DIR=other\n{APPLY} "$DIR"'}, False),
    (f"DIR={DIR} yamllint\nDIR=other bin/apply.sh", TAKES_DIR, False),
    (f'. ./settings.env\n{APPLY} "$DIR"', {"settings.env": f"DIR={DIR}"}, True),
    (f'source "envs/${{1:-a}}.env"\n{APPLY} $DIR', {"envs/a.env": "source ./all.sh", "all.sh": f"DIR={DIR}"}, True),
    (f'PART=shop\nsource ./a.env\n{APPLY} "$DIR"', {"a.env": "DIR=infra/$PART"}, False),
    (f'source ./a.sh\n{APPLY} "$DIR"', {"a.sh": "DIR=other", "b.sh": f"source ./a.sh\nDIR={DIR}"}, False),
    (f"DIR={DIR}\nsource bin/apply.sh", TAKES_DIR, True),
    (f"source ./lib.sh\napply {DIR}", FUNCTIONS, True),
    (f"source ./lib.sh\nlint {DIR}\napply other", FUNCTIONS, False),
    (f"apply() {{ true; }}\napply {DIR}", FUNCTIONS, False),
    ("source ./lib.sh; source ./b.sh", FUNCTIONS | {"b.sh": f"apply {DIR}"}, True),
    (f"make apply DIR={DIR}", {"Makefile": f"DIR = other\n{RECIPE}"}, True),
    (f"make lint DIR={DIR}", {"Makefile": f"{RECIPE}\nlint:\n\tyamllint $(DIR)"}, False),
    (f"make lint DIR={DIR}", {"Makefile": "include a.mk\nlint:\n\tyamllint $(DIR)", "a.mk": RECIPE}, False),
    (f"make all DIR={DIR}", {"Makefile": "include a.mk\nall: apply", "a.mk": RECIPE}, True),
    (f"make all DIR={DIR}", {"Makefile": f"{RECIPE}\nall:\n\t$(MAKE) apply"}, True),
    (f"make lint $(echo apply) DIR={DIR}", {"Makefile": f"{RECIPE}\nlint:"}, True),
    (f'source "./$(echo a.env)"\n{APPLY} "$DIR"', {"a.env": "DIR=other", "README.md": f"DIR={DIR}"}, False),
    (f"DIR={DIR} make -j 2", {"Makefile": f"DIR ?= other\n{RECIPE}"}, True),
    ("make -C infra apply DIR=guard", {"infra/Makefile": RECIPE}, True),
    (f"make -C other DIR={DIR}", {"Makefile": RECIPE, "other/Makefile": "all:"}, False),
    (f"make -f mk/a.mk DIR={DIR}", {"mk/a.mk": RECIPE}, True),
    ("make up", {"Makefile": f"up:\n\t@$(MAKE) apply DIR={DIR}\n{RECIPE}"}, True),
    ("make", {"Makefile": f"include mk/*.mk\n{RECIPE}", "mk/paths.mk": f"DIR := {DIR}"}, True),
    ("make", {"Makefile": f"DIR := {DIR}\ninclude mk/*.mk", "mk/apply.mk": RECIPE}, True),
    (f"make -C {DIR}", {f"{DIR}/Makefile": "include ../../a.mk", "a.mk": f"up:\n\t{APPLY} ."}, True),
    ("make", {"Makefile": f"include a.mk\nup:\n\t$(call up,{DIR})", "a.mk": f"up = {APPLY} $(1)"}, True),
    (f"make WHAT={DIR}", TAKES_PATH | {"Makefile": "up:\n\t@./bin/apply.sh $(WHAT)"}, True),
    (f"just up {DIR}", {"justfile": f"up dir:\n  {APPLY} {{{{dir}}}}"}, True),
    (f"just lint {DIR}", {"justfile": f"up dir:\n  {APPLY} {{{{dir}}}}\nlint dir:\n  true"}, False),
    (f"task up DIR={DIR}", {"Taskfile.yml": f"version: '3'\ntasks:\n  up: {APPLY} {{{{.DIR}}}}"}, True),
]
OUTPUTS = [
    (f"./b.sh | {APPLY} -", {"b.sh": "./a.sh", "a.sh": f"cat {GUARD}"}, True),
    (f"./a.sh | {APPLY} -", {"a.sh": "./b.sh", "b.sh": f"envsubst < {GUARD}"}, True),
    (f"./a.sh | {APPLY} -", {"a.sh": "./b.sh > /dev/null", "b.sh": f"cat {GUARD}"}, False),
    (
        f"./a.sh; ./b.sh; {APPLY} b.yml",
        {"a.sh": f"envsubst <{GUARD} >a.yml", "b.sh": "envsubst <a.yml >b.yml"},
        True,
    ),
    (f"./a.sh | {APPLY} -", {"a.sh": f"echo 'Source: {GUARD}, see b.sh'", "b.sh": f"cat {GUARD}"}, False),
    (f"./a.sh | {APPLY} -", {"a.sh": f'printf %s "$(cat {GUARD})"'}, True),
    (f"cat {GUARD} | bin/apply.sh", TAKES_INPUT, True),
    (f"bin/apply.sh < {GUARD}", TAKES_INPUT, True),
    (f"cat {GUARD} | bin/apply.sh other", TAKES_PATH, False),
    (f"source ./a.sh\nrender | {APPLY} -", {"a.sh": f"render() {{\n  cat {GUARD}\n}}"}, True),
    (f"source ./a.sh\ncat other.yaml | {APPLY} -", {"a.sh": f"render() {{\n  cat {GUARD}\n}}"}, False),
    (f"source ./a.sh\ncat {GUARD} | send", {"a.sh": f"send() {{\n  {APPLY} -\n}}"}, True),
    (f"make -s render | {APPLY} -", {"Makefile": PRINTS}, True),
    (f"make | {APPLY} -", {"Makefile": f".PHONY: other\n{PRINTS}"}, True),
    (f"make -s other | {APPLY} -", {"Makefile": PRINTS}, False),
    (f"make render\nmake other | {APPLY} -", {"Makefile": PRINTS}, False),
    (f"make -s all > a.yaml\n{APPLY} a.yaml", {"Makefile": "all: other render\ninclude a.mk", "a.mk": PRINTS}, True),
    (f"{APPLY} <(make -s print-guard)", {"Makefile": "print-%:\n\t@cat infra/$*/all.yaml"}, True),
    ("make up", {"Makefile": f"{PRINTS}\nup:\n\t$(MAKE) -s render | {APPLY} -"}, True),
    ("just up", {"justfile": f"up:\n  just all | {APPLY} -\nall: render\nrender:\n  cat {GUARD}"}, True),
]


@pytest.mark.parametrize(("text", "others", "is_applied"), [*VALUES, *OUTPUTS])
def test_a_call_in_a_script(text, others, is_applied):
    unreached_hazard(GUARD)
    write_all({"up.sh": text, **others})
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=is_applied)


TAKES_INPUTS = {"steps": [{"run": f"{APPLY} ${{{{ inputs.dir }}}}"}, {"run": f"{APPLY} ${{{{ parameters.dir }}}}"}]}


@pytest.mark.parametrize(
    ("step", "is_applied"),
    [
        ({"run": f"bin/apply.sh {DIR}"}, True),
        ({"run": "bin/apply.sh ${{ matrix.dir }}"}, True),
        ({"run": "../bin/apply.sh guard", "working-directory": "infra"}, True),
        ({"run": "make apply", "env": {"DIR": DIR}}, True),
        ({"name": f"Check that bin/apply.sh {DIR} works"}, False),
        ({"uses": "./.templates/deploy.yml", "with": {"dir": "${{ matrix.dir }}"}}, True),
        ({"uses": "./.templates/deploy", "with": {"dir": DIR}}, True),
        ({"uses": "./.templates/deploy", "with": {"dir": "other", "lint": DIR}}, False),
        ({"uses": "./.templates/lint.yml", "with": {"dir": DIR}}, False),
        ({"template": "/.templates/deploy.yml@self", "parameters": {"dir": DIR}}, True),
        ({"local": ".templates/deploy.yml", "inputs": {"dir": DIR}}, True),
    ],
)
def test_a_call_in_a_pipeline(step, is_applied):
    unreached_hazard(GUARD)
    write_all(TAKES_PATH | {"Makefile": RECIPE})
    write(".templates/deploy.yml", TAKES_INPUTS)
    write(".templates/deploy/action.yml", TAKES_INPUTS)
    write(".github/workflows/up.yml", {"jobs": {"up": {"strategy": {"matrix": {"dir": [DIR]}}, "steps": [step]}}})
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=is_applied)


def test_scripts_that_call_each_other():
    unreached_hazard(GUARD)
    write_all({"a.sh": f'source b.sh\n./b.sh "$1" | {APPLY} -', "b.sh": f'source a.sh\n./a.sh {GUARD}\ncat "$1"'})
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=True)


def test_a_test_that_calls_a_script_applies_nothing():
    unreached_hazard(GUARD)
    write_all(TAKES_PATH | {"test/up.sh": f"bin/apply.sh {DIR}"})
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=False)


@pytest.mark.parametrize(("name", "clusters"), [("prod", [("prod",)]), ("dev", [])])
def test_a_caller_names_the_chart_and_its_values(name, clusters):
    unreached_chart()
    write_all({"up.sh": f"bin/install.sh guard {name}", "bin/install.sh": 'helm install a "$1" -f "$1/values-$2.yaml"'})
    assert clusters_with_errors() == clusters


def test_a_remote_chart_that_a_recipe_prints_is_listed():
    deployer_of_another_folder()
    write_all({"up.sh": f"make render | {APPLY} -", "Makefile": "render:\n\t@helm template k kyverno/kyverno"})
    assert [place for place, _ in unread()] == ["Makefile:2"]
