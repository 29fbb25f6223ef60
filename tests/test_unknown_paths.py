"""A command whose path no file states is listed as not read, where it may turn a warning into an error."""

import pytest

from tests.support import (
    binding,
    checked,
    cli,
    deployer_of_another_folder,
    guard_verdict,
    kustomize,
    policy,
    unreached_chart,
    unreached_hazard,
    unread,
    verdicts,
    write,
    write_all,
)

GUARD = "infra/guard/all.yaml"
APPLY = "kubectl apply -f"
ANY_PATH = f'{APPLY} "$1"'


def listed():
    return [place for place, reason in unread() if "cannot tell the path" in reason]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (ANY_PATH, 1),
        ('kubectl apply --server-side "$@"', 1),
        (f"{APPLY} other.yaml\nfor d in $(cat order.txt); do\n  {APPLY} $d\ndone\n{ANY_PATH}", 3),
        (f"cat order.txt | xargs -n1 {APPLY}", 1),
        (f'cd "$(./choose)"\n{APPLY} .', 2),
        (f'true\nenvsubst < "$1" | {APPLY} -', 2),
        (f'TMP=$(mktemp)\ncat "$1" > "$TMP"\n{APPLY} "$TMP"', 2),
        (f'cp -r "$1" build\n{APPLY} build', 2),
        ('flux create kustomization a --path "$1"', 1),
    ],
)
def test_the_first_such_command_of_a_script_is_listed(text, line):
    unreached_hazard(GUARD)
    write_all({"up.sh": text})
    assert (verdicts(checked()), listed()) == (guard_verdict(GUARD, is_applied=False), [f"up.sh:{line}"])


@pytest.mark.parametrize(
    "files",
    [
        {"up.sh": f"{APPLY} other.yaml"},
        {"up.sh": f'URL=https://example.com/a.yaml\n{APPLY} "$URL"'},
        {"up.sh": f'{APPLY} "shop/$1"'},
        {"up.sh": 'kubectl delete -f "$1"\nkubectl apply --dry-run=server -f "$1"'},
        {"up.sh": f'TMP=$(mktemp)\ncat other.yaml > "$TMP"\n{APPLY} "$TMP"'},
        {"up.sh": f'sed "s/a/$1/" other.yaml | {APPLY} -\ncat <<END | {APPLY} -\nname: $1\nEND'},
        {"up.sh": 'helm install a "$1"\nkubectl apply -k "$1"'},
        {"up.sh": "./apply.sh other.yaml", "apply.sh": ANY_PATH},
        {"up.sh": f"{APPLY} other.yaml $FLAGS\nkubectl create namespace $1"},
        {"test/up.sh": ANY_PATH},
    ],
)
def test_a_command_that_cannot_mean_the_gate_is_not(files):
    unreached_hazard(GUARD)
    write_all(files)
    assert (verdicts(checked()), unread()) == (guard_verdict(GUARD, is_applied=False), [])


def test_a_kustomization_may_be_built():
    unreached_hazard(GUARD)
    kustomize("infra/guard", "all.yaml")
    write_all({"a.sh": f'kustomize build "$1" | {APPLY} -', "b.sh": 'kustomize build "$1" | kubeconform'})
    assert listed() == ["a.sh:1"]


def test_a_kustomization_that_a_script_writes_may_include_anything():
    unreached_hazard(GUARD)
    kustomize("infra/guard", "all.yaml")
    written = "cat > build/NAME <<END\nresources: [../infra/guard]\nEND\nkubectl apply -k build"
    write_all({"a.sh": written.replace("NAME", "kustomization.yaml"), "b.sh": written.replace("NAME", "a.env")})
    assert listed() == ["a.sh:4"]


def test_a_chart_may_be_installed():
    unreached_chart(is_on_by_default=True)
    write_all({"a.sh": 'helm install a "$1/$2"', "b.sh": ANY_PATH, "c.sh": "helm install a example/shop $FLAGS"})
    assert listed() == ["a.sh:1"]


def test_a_pipeline_that_is_not_valid_yaml_has_unknown_paths():
    unreached_hazard(GUARD)
    write("up.yml", f"strategy:\n\tmatrix:\n\t\tdir: [infra/guard]\nsteps:\n- run: {APPLY} ${{{{ matrix.dir }}}}\n")
    assert listed() == ["up.yml:5"]


def test_nothing_is_listed_for_an_example_or_a_sound_gate():
    deployer_of_another_folder()
    write("examples/all.yaml", policy(), binding())
    write(GUARD, policy("sound", failurePolicy="Ignore"), binding("sound"))
    write_all({"up.sh": ANY_PATH})
    assert unread() == []


def test_nothing_is_listed_if_the_finding_would_stay_a_warning():
    unreached_hazard(GUARD)
    write_all({"up.sh": ANY_PATH})
    [finding] = checked().findings
    write(".vaplint.yaml", {"version": 1, "severities": {finding.rule: "warning"}})
    assert (verdicts(checked()), unread()) == (guard_verdict(GUARD, is_applied=False), [])


def test_only_a_strict_run_fails_and_a_baseline_ends_that():
    unreached_hazard(GUARD)
    cli("check", "--write-baseline", "baseline.json")
    write_all({"up.sh": ANY_PATH})
    runs = (), ("--strict",), ("--strict", "--baseline", "baseline.json")
    assert [cli("check", *flags).exit_code for flags in runs] == [0, 2, 0]
