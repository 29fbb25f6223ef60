"""What a command in a script or a pipeline sends to a cluster is applied, though no deployer reaches it."""

import pytest

from tests.support import (
    argo,
    binding,
    checked,
    deployer_of_another_folder,
    flux,
    git,
    guard_verdict,
    kustomize,
    local_chart,
    need,
    obj,
    policy,
    switched_chart,
    text_of,
    unreached_chart,
    unreached_hazard,
    verdicts,
    write,
)

GUARD = "infra/guard/all.yaml"
APPLIED = [("error", "guard", GUARD)]
NOT_APPLIED = [("warning", "guard", GUARD, "(not applied)")]


def after(text, script="scripts/up.sh"):
    write(script, f"{text}\n")
    return verdicts(checked())


@pytest.mark.parametrize(
    "text",
    [
        f"kubectl apply -f {GUARD}",
        "kubectl -n a apply --server-side -f infra/guard/",
        "oc create --filename=./infra/guard",
        f"kubectl apply -f other.yaml -f {GUARD}",
        f"kubectl apply -f other.yaml,{GUARD}",
        "kubectl apply -R -f infra",
        "kubectl apply -Rf infra",
        "kubectl apply \\\n  --recursive \\\n  -f infra # all of it",
        "kubectl apply -f infra/*/*.yaml",
        "kubectl apply -f ../infra/guard",
        "kubectl apply -f .\\infra\\guard\\all.yaml",
        f'run "kubectl apply -f {GUARD}"',
        f"kubectl apply --dry-run=none -f {GUARD} >/dev/null 2>&1",
        f'kubectl apply -f "$ROOT/{GUARD}"',
        'kubectl apply -f "${INFRA}/guard"',
        'kubectl apply -f "infra/$PART/all.yaml"',
        'kubectl apply -f "$(git rev-parse --show-toplevel)/infra/guard"',
        'kubectl apply -f "$(dirname "$0")/../infra/guard"',
        'TOP="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"\nDIR=$TOP/infra\nkubectl apply -f "$DIR/guard"',
        'DIR="${1:-infra/guard}"\nkubectl apply -f "$DIR"',
        'PART=${PART:-other}\nkubectl apply -f "infra/$PART"',
        'DIR=infra\nDIR=$DIR/guard\nkubectl apply -f "$DIR"',
        'for file in other.yaml \\\n  infra/guard/*.yaml; do\n  kubectl apply -f "$file"\ndone',
        "cd infra/guard && kubectl apply -f .",
        "pushd infra\nkubectl apply -f guard/all.yaml",
        "cd infra\ncd guard\nkubectl apply -f .",
        "cd shop\ncd ../infra\nkubectl apply -f guard",
        "cd infra/guard\n(cd ../../shop && make)\nHERE=$(cd .. && pwd)\nkubectl apply -f .",
        "(cd infra/guard && cat all.yaml) | kubectl apply -f -",
        f"envsubst < {GUARD} | kubectl apply -f -",
        f"sed s/a/b/ {GUARD} \\\n  | envsubst |\n  oc apply -f-",
        f"kubectl apply -f <(sops -d {GUARD})",
        f"kubectl apply -f - < {GUARD}",
        f"kubectl create -f {GUARD} --dry-run=client -o yaml | kubectl apply -f -",
        'FILES=(\n  other.yaml # (first)\n  "infra/guard"\n)\nfor f in "${FILES[@]}"; do kubectl apply -f "$f"; done',
        'FILES=(other.yaml)\nFILES+=(infra/guard)\nfor f in "${FILES[@]}"\ndo\nkubectl apply -f "$f"\ndone',
        'FILES="other.yaml infra/guard"\nfor f in $FILES; do kubectl apply -f $f; done',
        'if true; then DIR=infra/guard; fi\nkubectl apply -f "$DIR"',
        'for a in infra; do\n  for b in x; do\n    true\n  done\n  kubectl apply -f "$a/guard"\ndone',
        'for dir in infra/*; do\n  cd "$dir"\n  kubectl apply -f .\ndone',
        'apply() { kubectl apply -f "$1"; }\napply infra/guard',
        'function up {\n  local what="$1" dir=$2\n  kubectl apply -f "$dir"\n}\nif ! up "the guard" infra/guard; then',
        'all() {\n  for f in "$@"; do\n    one "$f"\n  done\n}\none() {\n  oc apply -f $1\n}\nall a \\\n  infra/guard',
        'up() {\n  local name=$1\n  shift\n  kubectl apply -f "$1"\n}\nup guard infra/guard',
        'one() { kubectl apply -f "$3"; }\nall() { one a "$@"; }\nall b infra/guard',
        'choose() {\n  DIR=infra/guard\n}\nup() {\n  kubectl apply -f "$DIR"\n}',
        "find infra -name '*.yaml' -exec kubectl apply -f {} \\;",
        "find other infra -type f \\( -name '*.yml' -o -name 'a*.yaml' \\) | sort | xargs -n1 kubectl apply -f",
        "find infra -maxdepth 2 -type f ! -name other.yaml | xargs -I{} kubectl apply -f {}",
        "ls -d infra/*/ | xargs -n1 kubectl apply -f",
        'for f in $(find "$TOP/infra" -name "*.yaml" | sort); do kubectl apply -f $f; done',
        "for f in $(ls infra/guard/*.yaml); do envsubst < $f | kubectl apply -f -; done",
        'find infra -name all.yaml | while read -r f; do\n  kubectl apply -f "$f"\ndone',
        "while IFS= read -r -d '' f; do\n  kubectl apply -f $f\ndone < <(find infra -type f -print0)",
        "kubectl apply -f infra/**/all.yaml",
        'for f in $(find infra -name all.yaml); do kubectl apply -f "$(dirname "$f")"; done',
        'for f in infra/*/all.yaml; do\n  dir=$(dirname $f)\n  kubectl apply -f "$dir"\ndone',
        'SELF=$(readlink -f "$0")\nkubectl apply -f "$(dirname "$SELF")/../infra/guard"',
        "TOP=`git rev-parse --show-toplevel`\nkubectl apply -f $TOP/infra/guard",
        "TOP=$(cd $(dirname $(readlink -f ${0%.sh})) && pwd)\nkubectl apply -f $TOP/../infra/guard",
        f"out=$(cat {GUARD} | kubectl apply -f -)",
        'app=infra/guard\necho "Waiting for app in shop"\nkubectl apply -f $app',
        f"kubectl apply -f{GUARD}",
        f'up() {{ envsubst < "$1" | kubectl apply -f -; }}\nup {GUARD}',
        f"kubectl apply ${{CHECK:+--dry-run=server}} -f {GUARD}",
        f'kubectl apply --dry-run="$MODE" -f {GUARD}',
        f'TMP=$(mktemp)\ncp {GUARD} "$TMP"\nsed -i s/a/b/ "$TMP"\nkubectl apply -f "$TMP"',
        "for f in infra/*/*.yaml; do\n  cat $f\n  echo ---\ndone | kubectl apply -f -",
        "k apply -f infra/guard",
        "kapp deploy -a guard \\\n  -f infra --yes",
        "kapp -n shop deploy -a guard -f other.yaml --file=infra",
        f"envsubst < {GUARD} | kapp deploy -a guard -f -",
        "ytt -f infra -v a=b | kbld -f - |\n  kapp deploy -a guard -f-",
        "ytt -f infra | kubectl apply -f -",
        "kpt live apply --install-resource-group infra --output=table",
        f"sudo cp {GUARD} /var/lib/rancher/k3s/server/manifests/",
        "scp -r infra root@$NODE:/var/lib/k0s/manifests/",
        "$OC create -n shop -f infra/guard",
        "${CLI_CMD} -n shop apply \\\n  --server-side \\\n  -Rf infra",
        '"${KUBECTL[@]}" apply -f infra/guard',
        f"envsubst < {GUARD} | kubectl_retry apply -f -",
        'step "the helm chart" kubectl apply -f infra/guard',
        "argocd app create guard --repo https://example.com/fleet --path infra",
        "flux create kustomization guard --source=flux-system --path=./infra",
    ],
)
def test_a_file_that_a_script_applies(text):
    unreached_hazard(GUARD)
    assert after(text) == APPLIED
    assert not checked().not_applied


@pytest.mark.parametrize(
    "text",
    [
        "kubectl apply -f other.yaml",
        "kubectl apply -f infra",
        "kubectl apply -k infra/guard",
        f"kubectl apply --dry-run=server -f {GUARD}",
        f"cat {GUARD} | kubectl --dry-run=client apply -f -",
        f"kubectl delete -f {GUARD} && kubectl apply -f other.yaml",
        f"kubectl diff -f {GUARD} | grep ' apply '",
        f"# kubectl apply -f {GUARD}",
        f"kubectl apply -f other.yaml # -f {GUARD}",
        f"echo kubectl apply -f {GUARD}",
        f"kubectl apply -f other.yaml -o yaml > {GUARD}",
        f"yamllint {GUARD}\ncat other.yaml | kubectl apply -f -",
        f"kubectl create configmap a --from-file {GUARD} --dry-run=client -o yaml | kubectl apply -f -",
        'kubectl apply -R -f "$1"',
        'kubectl apply -f "$DIR/$NAME.yaml"',
        "kubectl apply -f all.yaml",
        f"kubectl apply -f /{GUARD}",
        f"kubectl apply -f https://example.com/{GUARD}",
        "kubectl apply -R -f ../../..",
        'A=$B$B\nB=$A$A\nkubectl apply -f "$A"',
        pytest.param(f"kubectl apply -f {'*/' * 1500}all.yaml", id="more folders than glob can follow"),
        pytest.param("".join(f"A{n}=$A{n + 1}/$A{n + 2}\n" for n in range(60)) + "k apply -f $A0", id="endless path"),
        "for f in infra/*; do\n  yamllint $f\ndone\nfor f in other; do\n  kubectl apply -f $f\ndone",
        "for f in infra/*; do yamllint $f; done; kubectl apply -f $f",
        f'TEXT=$(cat <<END\npath: {GUARD}\nEND\n)\necho "$TEXT" | kubectl apply -f -',
        f"show() {{\n  cat <<'END'\nkind: ConfigMap\ndata:\n  a: {GUARD}\nEND\n}}\nshow | kubectl apply -f -",
        "# for f in infra/*; do\nkubectl apply -f $f",
        'down() { kubectl delete -f "$1"; }\nup() { kubectl apply -f "$1"; }\ndown infra/guard\nup other',
        "down() {\n  local d\n  d=infra/guard\n}\nup() {\n  local d=$1\n  kubectl apply -f $d\n}\nup other",
        "down() {\n  local d=infra/guard\n}\nd=other\nkubectl apply -f $d",
        "up() { kubectl apply -f $1; }\nup other infra/guard\n# up infra/guard\necho up infra/guard",
        'one() { kubectl apply -f "$1"; }\nall() { one "$@"; }\nall other infra/guard',
        'up() { kubectl apply -f "$@"; }\nup other > infra/guard/all.yaml',
        "helm install a b --set DIR=infra/guard\nkubectl apply -f $DIR",
        "find infra -name '*-crd.yaml' -exec kubectl apply -f {} +",
        "find infra -maxdepth 1 -type f | xargs -n1 kubectl apply -f",
        "find $DIR -name '*.yaml' | xargs -n1 kubectl apply -f",
        "find infra -name '*.yaml' | xargs yamllint\nkubectl apply -f other.yaml",
        "$K --dry-run=server apply -f infra/guard",
        "k delete -f infra/guard",
        f"cp other.yaml {GUARD}\nkubectl apply -f other.yaml",
        f"kubectl create configmap a --from-file {GUARD} --dry-run -o yaml > a.yaml\nkubectl apply -f a.yaml",
        "kapp deploy -a guard -f infra --diff-run",
        "kapp delete -a guard -f infra",
        "ytt -f infra | kubeconform\nkubectl apply -f other.yaml",
        "ytt -f infra | kubectl apply --dry-run=server -f -",
        "kpt live apply infra --dry-run",
        f"cp {GUARD} /var/lib/backup/manifests/",
        "echo Now run k apply -f infra/guard",
        "k reapply -f infra/guard",
        f"kyverno apply policies --resource pod.yaml -f {GUARD}",
        "flux create kustomization guard --path=./infra --export > guard.txt",
    ],
)
def test_a_file_that_a_script_does_not_apply(text):
    unreached_hazard(GUARD)
    assert after(text) == NOT_APPLIED


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("Makefile", "DIR := infra\nup:\n\t$(KUBECTL) apply -f $(DIR)/guard"),
        ("Makefile", "PART ?= other\nup:\n\tkubectl apply -f infra/$(PART)"),
        ("Makefile", "up:\n\tfor d in infra/*; do kubectl apply -f $$d; done"),
        (
            "Makefile",
            "DIRS = other \\\n  infra/guard\nup:\n\t@for d in $(DIRS); do \\\n\t  oc apply -f $$d; \\\n\tdone",
        ),
        ("Makefile", "ALL := $(wildcard infra/*/*.yaml)\nup:\n\tfor f in $(ALL); do kubectl apply -f $$f; done"),
        ("azure-pipelines.yml", "steps:\n- script: kubectl apply -f .\n  workingDirectory: infra/guard"),
        (".circleci/config.yml", "run:\n  working_directory: infra/guard\n  command: kubectl apply -f ."),
        (".circleci/config.yml", "parameters:\n  a: {default: infra/guard}\nrun: kubectl apply -f << parameters.a >>"),
        ("site.yml", "- shell: kubectl apply -f .\n  args:\n    chdir: infra/guard"),
        ("site.yml", "- shell: kubectl apply -f . chdir=infra/guard"),
        ("mise.toml", '[tasks.up]\ndir = "infra/guard"\nrun = "kubectl apply -f ."'),
        ("up.ps1", "Set-Location -Path infra/guard\nkubectl apply -f ."),
        ("up.py", 'run(["kubectl", "apply", "-f", "."], cwd="infra/guard", check=True)'),
        ("up.py", 'os.chdir("infra/guard")\nos.system("kubectl apply -f .")'),
        (
            "Jenkinsfile",
            "dir('infra') {\n  dir('a') { sh 'ls' }\n  dir('guard') {\n    sh 'kubectl apply -f .'\n  }\n}",
        ),
        ("package.json", '{"scripts": {"up": "kubectl apply -f \\"infra/guard\\""}}'),
        ("up.yml", "steps:\n- run: >-\n    kubectl\n    apply -f\n    infra/guard\n- run: ls"),
        ("up.yml", "steps:\r\n- run: >\r\n    ls\r\n\r\n    kubectl apply -f\r\n    infra/guard\r"),
        ("up.yml", "- pipe: a/kubectl-run:1\n  variables: {KUBECTL_COMMAND: apply, RESOURCE_PATH: infra/guard}"),
        ("up.yml", "steps:\r- run: >\r    kubectl apply -f\r    infra/guard"),
        ("up.sh", "gke-deploy run -c prod -f infra/guard"),
        ("cloudbuild.yaml", "steps:\n- name: gke-deploy\n  args:\n  - run\n  - --filename=infra/guard"),
        ("cloudbuild.yaml", "steps:\n- name: gke-deploy\n  args: ['run', '-f', 'infra/guard']"),
        ("UP.BAT", "kubectl apply -f infra\\guard"),
        ("package.json", '{"scripts": {"up": "kubectl apply -f infra/guard"}}'),
        ("infra/guard/Makefile", "up:\n\tkubectl apply -f ."),
        ("infra/guard/up.sh", 'HERE=$(dirname "$0")\nkubectl apply -f "$HERE"'),
        ("justfile", "up:\n  kubectl apply -f {{ justfile_directory() }}/infra/guard"),
        (".taskfiles/up.yaml", "tasks:\n  up:\n    cmds:\n      - kubectl apply -f {{.INFRA_DIR}}/guard"),
        (".github/workflows/up.yml", "env:\n  DIR: infra/guard\nsteps:\n- run: kubectl apply -f ${{ env.DIR }}"),
        (".github/workflows/up.yml", "steps:\n- working-directory: infra/guard\n  run: kubectl apply -f ."),
        (".github/workflows/up.yml", "steps:\n- run: kubectl apply -f .\n  working-directory: infra/guard"),
        (".github/workflows/up.yml", "steps:\n- run: kubectl apply -R -f ."),
        (".github/workflows/up.yml", "steps:\n- uses: a/kubectl@v1\n  with:\n    args: 'apply -f infra/guard'"),
        ("cloudbuild.yaml", "steps:\n- name: kubectl\n  args: ['apply', '-f', 'infra/guard']"),
        ("cloudbuild.yaml", "steps:\n- name: kubectl\n  args:\n  - apply\n  - -f\n  - infra/guard\n"),
        ("infra/up.hcl", 'hook {\n  command = "kubectl apply -f ${path.module}/guard"\n}'),
        ("up.py", 'subprocess.run(["kubectl", "apply", "-f", "infra/guard"], check=True)'),
        (
            "up.py",
            'run(\n    [\n        "oc",\n        "apply",\n        "-f",\n        f"{TOP}/infra/guard",\n    ]\n)',
        ),
        ("up.py", 'os.system(f"{self.client} apply -f infra/{part}/all.yaml")'),
        ("up.py", 'print(run("kubectl apply -f infra/guard"))'),
        ("up.mjs", "await $`kubectl apply -f infra/guard`"),
        ("magefile.go", 'return sh.Run("kubectl", "apply", "-f", "infra/guard")'),
        ("Rakefile", 'sh "kubectl apply -f infra/guard"'),
        ("Earthfile", "up:\n  RUN kubectl apply -f infra/guard"),
        (".config/mise/config.toml", '[tasks.up]\nrun = "kubectl apply -f infra/guard"'),
        ("package.json", '{\n  "scripts": {\n    "up": "kubectl apply -f infra/guard",\n    "a": "b"\n  }\n}'),
        ("up.hcl", 'hook {\n  command = "oc apply -f infra/guard"\n}'),
        ("up.hcl", 'hook {\n  command = "oc replace --force -f infra/guard"\n}'),
        ("up.hcl", 'hook {\n  execute = ["kubectl", "apply", "-f", "infra/guard"]\n}'),
        ("up.hcl", 'hook {\n  command = "flux bootstrap github --path infra"\n}'),
        ("flake.nix", "up = ''\n  ${pkgs.kubectl}/bin/kubectl apply \\\n    -f infra/guard\n'';"),
    ],
)
def test_the_languages_of_scripts(script, text):
    unreached_hazard(GUARD)
    assert after(text, script) == APPLIED


@pytest.mark.parametrize(
    "text",
    [
        'print("Now run kubectl apply -f infra/guard")',
        'logger.info(f"kubectl apply -f {top}/infra/guard")',
        'run(["kubectl", "delete", "-f", "infra/guard"])',
        'os.system(f"kubectl apply -R -f {folder}")',
    ],
)
def test_code_that_applies_nothing_known(text):
    unreached_hazard(GUARD)
    assert after(text, "up.py") == NOT_APPLIED


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("steps.yml", 'steps:\n- run: "set -e\\nkubectl apply -f infra/guard\\necho \\"done\\"\\n"\n'),
        ("steps.json", '{"script": "cd infra\\nkubectl apply -f guard\\n"}'),
        ("steps.yml", 'steps:\n- pwsh: "kubectl apply -f infra\\\\new\\\\..\\\\guard"\n'),
    ],
)
def test_an_escape_ends_a_line_inside_quotes(name, text):
    unreached_hazard(GUARD)
    write("infra/new/notes.txt", "")
    write(name, text)
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=True)


@pytest.mark.parametrize("block", ["|\n  kubectl apply -f\n  infra/guard", ">\n  kubectl apply -f\n\n  infra/guard"])
def test_lines_that_yaml_does_not_fold_stay_apart(block):
    unreached_hazard(GUARD)
    assert after(f"run: {block}", "up.yml") == NOT_APPLIED


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (f"https://raw.example.com/team/fleet/refs/heads/main/{GUARD}", APPLIED),
        ("https://example.com/team/fleet.git//infra/guard?ref=release/1", APPLIED),
        (f"https://raw.example.com/team/another/main/{GUARD}", NOT_APPLIED),
        ("/opt/fleet/infra/guard", APPLIED),
        ("/workspace/infra/guard", APPLIED),
        ("/workspace/guard", NOT_APPLIED),
        ("/workspace/*/*/*.yaml", NOT_APPLIED),
    ],
)
def test_a_url_or_an_absolute_path_may_lead_into_the_repository(path, expected):
    unreached_hazard(GUARD)
    git("init")
    git("remote", "add", "origin", "git@example.com:team/fleet.git")
    assert after(f"kubectl apply -f '{path}'") == expected


def test_the_folder_of_a_block_holds_only_there():
    unreached_hazard(GUARD)
    assert after("dir('infra/guard') {\n  sh 'yamllint .'\n}\nsh 'kubectl apply -f .'", "Jenkinsfile") == NOT_APPLIED


def test_the_names_that_are_piped_to_xargs_are_not_looked_for_in_the_current_folder():
    unreached_hazard(GUARD)
    assert after("cd infra/guard\nfind ../other -name '*.yaml' | xargs -n1 kubectl apply -f") == NOT_APPLIED


def test_the_folder_of_the_script_goes_before_the_top():
    unreached_hazard(GUARD)
    write(f"scripts/{GUARD}", obj("v1", "ConfigMap", "own"))
    assert after(f"kubectl apply -f {GUARD}") == NOT_APPLIED


@pytest.mark.parametrize(
    "script", ["test/up.sh", "ci/tests/up.sh", "docs/ci/up.sh", "hack/run-e2e.sh", "ci/kind/up.py"]
)
def test_the_script_of_a_test_applies_nothing(script):
    unreached_hazard(GUARD)
    assert after(f"kubectl apply -f {GUARD}", script) == NOT_APPLIED


@pytest.mark.parametrize("script", ["ci/deploy.sh", "hack/latest.sh", ".gitlab/ci/deploy.yml", "scripts/ci/up.py"])
def test_a_script_among_tools_may_deploy(script):
    unreached_hazard(GUARD)
    assert after(f"- kubectl apply -f {GUARD}", script) == APPLIED


def test_an_example_stays_one():
    unreached_hazard("examples/all.yaml")
    assert after("kubectl apply -f examples") == [("warning", "guard", "examples/all.yaml", "(not applied)")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("kubectl apply -k infra/guard", APPLIED),
        ("kustomize build --enable-helm infra/guard | kubectl apply -f -", APPLIED),
        ("kustomize build --load-restrictor LoadRestrictionsNone infra/guard | envsubst | oc apply -f -", APPLIED),
        ("${kustomize_cmd} build infra/guard > out.yaml\n$K apply -f out.yaml", APPLIED),
        ("kustomize build infra/guard | kapp deploy -a guard -f -", APPLIED),
        ("kubectl kustomize infra/guard | kubectl apply -f -", APPLIED),
        ("cd infra/guard\nkustomize build | kubectl apply -f -", APPLIED),
        ('ALL=$(cd infra/guard && kustomize build .)\necho "$ALL" | kubectl apply -f -', APPLIED),
        ("kubectl apply -f <(cd infra/guard; kustomize build)", APPLIED),
        ("(cd infra/guard && make)\nkubectl apply -k .", NOT_APPLIED),
        ('cd infra/guard\ncd "$(dirname "$0")"\nkubectl apply -k .', NOT_APPLIED),
        ("kustomize build infra/guard > /tmp/out.yaml\nkubectl apply -f /tmp/out.yaml", APPLIED),
        ("find infra -type d | xargs -n1 kubectl apply -k", APPLIED),
        ('up() {\n  kustomize build "infra/$1" | kubectl apply -f -\n}\nup guard', APPLIED),
        ('up() {\n  kustomize build "infra/$1" | kubectl apply -f -\n}\nup other', NOT_APPLIED),
        ("flux bootstrap github --path infra/guard", APPLIED),
        ("flux build kustomization a --path infra/guard | kubectl apply -f -", APPLIED),
        ("flux build kustomization a --path infra/guard | kubeconform", NOT_APPLIED),
        ("bin/kustomize-v5.4.1 build infra/guard | kubectl apply -f -", APPLIED),
        ("for d in $(find infra -name kustomization.yaml -printf '%h '); do kubectl apply -k $d; done", APPLIED),
        ("find infra -name kustomization.yaml | xargs dirname | xargs -n1 kubectl apply -k", APPLIED),
        ("find infra -name kustomization.yaml -execdir kubectl apply -k . \\;", APPLIED),
        ("find other -name kustomization.yaml -execdir kubectl apply -k . \\;", NOT_APPLIED),
        (f"kubectl apply -f {GUARD}", APPLIED),
        ("kustomize build infra/guard > /dev/null\nkubectl apply -f other.yaml", NOT_APPLIED),
        ("kustomize build infra/guard | kubectl apply --dry-run=server -f -", NOT_APPLIED),
        ("kustomize build infra/guard | kubeconform\nkubectl apply -f other.yaml", NOT_APPLIED),
    ],
)
def test_a_kustomization(text, expected):
    need("kustomize")
    unreached_hazard(GUARD)
    kustomize("infra/guard", "all.yaml")
    assert after(text) == expected


def test_a_base_is_judged_without_the_overlay_that_nothing_applies():
    need("kustomize")
    unreached_hazard(GUARD)
    kustomize("infra/guard", "all.yaml")
    opened = '[{"op": "replace", "path": "/spec/failurePolicy", "value": "Ignore"}]'
    kustomize("lax", "../infra/guard", patches=[{"target": {"kind": "ValidatingAdmissionPolicy"}, "patch": opened}])
    assert verdicts(checked()) == []
    assert after("kubectl apply -k infra/guard") == APPLIED


def test_what_a_deployer_takes_over_is_judged_only_with_its_patches():
    need("kustomize")
    write(GUARD, policy(), binding())
    kustomize("infra/guard", "all.yaml")
    opened = '[{"op": "replace", "path": "/spec/failurePolicy", "value": "Ignore"}]'
    patches = [{"target": {"kind": "ValidatingAdmissionPolicy"}, "patch": opened}]
    write("clusters/prod/guard.yaml", flux("guard", "./infra/guard", patches=patches))
    assert after(f"kubectl apply -k infra/guard -f {GUARD}") == []


def test_a_file_that_the_kustomization_beside_it_leaves_out():
    need("kustomize")
    write(GUARD, policy(), binding())
    write("infra/guard/settings.yaml", obj("v1", "ConfigMap", "settings"))
    kustomize("infra/guard", "settings.yaml")
    assert (verdicts(checked()), len(checked().notices)) == ([], 1)
    assert (after(f"kubectl apply -f {GUARD}"), checked().notices) == (APPLIED, ())


def test_a_file_in_the_folder_of_a_chart():
    need("helm")
    write(GUARD, policy(), binding())
    local_chart("infra", text_of(obj("v1", "ConfigMap", "settings")))
    assert verdicts(checked()) == NOT_APPLIED
    assert after("up:\n\tkubectl apply -f guard/", "infra/Makefile") == APPLIED


def test_a_deployer_that_only_a_script_applies_is_followed():
    need("kustomize")
    unreached_hazard(GUARD)
    write("infra/first/guard.yaml", argo("guard", path="infra/guard"))
    kustomize("infra/first")
    assert verdicts(checked()) == NOT_APPLIED
    assert after("kubectl apply -f infra/first/guard.yaml") == APPLIED


@pytest.mark.parametrize(
    ("before", "path", "after_it", "expected"),
    [
        ("cat <<EOF | kubectl apply -f-", "infra/guard", "", APPLIED),
        ("kubectl -n argocd apply \\\n  -f - <<-'EOF'", "./infra/guard", "", APPLIED),
        ("PART=guard\nenvsubst << EOF |\n  oc create -f -", "infra/${PART}", "", APPLIED),
        ('cat > "$TMP/root.yaml" <<EOF', "infra/guard", 'kubectl apply -f "$TMP/root.yaml"', APPLIED),
        ("tee root.yaml <<EOF", "infra/guard", "kubectl apply -f root.yaml", APPLIED),
        ('cat > "apps/$1.yaml" <<EOF', "infra/$1", "kubectl apply -f other.yaml", NOT_APPLIED),
        ("kubectl apply --dry-run=server -f - <<EOF", "infra/guard", "", NOT_APPLIED),
        ("kubectl delete -f - <<EOF", "infra/guard", "kubectl apply -f other.yaml", NOT_APPLIED),
        ("kubectl apply -f - <<EOF", "./", "", NOT_APPLIED),
        ("kubectl apply -f - <<EOF", "other", "cat <<EOF\npath: infra/guard\nEOF", NOT_APPLIED),
    ],
)
@pytest.mark.parametrize("deployer", [lambda path: argo("root", path=path), lambda path: flux("root", path)])
def test_a_deployer_in_a_here_document(deployer, before, path, after_it, expected):
    unreached_hazard(GUARD)
    assert after(f"{before}\n{text_of(deployer(path))}EOF\n{after_it}") == expected


def test_a_path_that_names_a_cluster_is_judged_in_it():
    unreached_hazard("bootstrap/prod/all.yaml")
    write("bootstrap/dev/all.yaml", policy("early"), binding("early"))
    assert sorted(after("kubectl apply -f bootstrap/prod")) == [
        ("error", "guard", "bootstrap/prod/all.yaml", "prod"),
        ("warning", "early", "bootstrap/dev/all.yaml", "dev (not applied)"),
    ]


@pytest.mark.parametrize(
    ("text", "is_applied"),
    [
        ("helm upgrade --install guard ./guard", True),
        ("helm install guard guard -n shop --wait", True),
        ("helm upgrade -i --create-namespace -n shop own guard -f guard/values.yaml", True),
        ("helm install guard --generate-name", True),
        ("$H upgrade own guard --install", True),
        ("${helm_cmd} install own guard", True),
        ("$H upgrade --install own guard --dry-run", False),
        ("pip install --upgrade -i index guard", False),
        ("helm template own guard | kubectl apply -f -", True),
        ("helm template own guard --dry-run=server | kubectl apply -f -", True),
        ("kubectl apply -f <(helm template own guard)", True),
        ("helm upgrade --install guard shop/other -n guard", False),
        ("helm install own guard --repo https://example.com", False),
        ("helm install own guard --dry-run", False),
        ("helm template own guard | kubeconform\nkubectl apply -f other.yaml", False),
    ],
)
def test_a_chart(text, is_applied):
    need("helm")
    deployer_of_another_folder()
    switched_chart("guard", {"guard": True})
    assert [verdict[:2] for verdict in after(text)] == [("error" if is_applied else "warning", "guard")]


@pytest.mark.parametrize(
    ("option", "default", "errors"),
    [
        ("-f guard/values-prod.yaml", False, [("prod",)]),
        ("--values=guard/values-$ENV.yaml", False, [("prod",)]),
        ('-f "$VALUES"', False, [("prod",)]),
        ("-f guard/values-dev.yaml", False, []),
        ("-f guard/values-dev.yaml", True, []),
        ("", False, []),
    ],
)
def test_only_the_values_that_a_command_names(option, default, errors):
    unreached_chart(is_on_by_default=default)
    found = after(f"helm upgrade --install own ./guard {option}")
    assert [verdict[3:] for verdict in found if verdict[0] == "error"] == errors


@pytest.mark.parametrize(
    ("text", "is_applied"),
    [
        ("helm package -u charts/guard\nhelm install a ./guard-0.1.0.tgz", True),
        ('helm package --version "$V" -d dist charts/*\nhelm upgrade -i a "dist/guard-$V.tgz"', True),
        ("cd charts/guard\nhelm package .\nhelm template a *.tgz | kubectl apply -f -", True),
        ("helm package charts/guard\nhelm install a ./guard-crds-0.1.0.tgz", False),
        ("helm package charts/guard\nhelm push guard-0.1.0.tgz oci://example.com\nhelm install a other", False),
    ],
)
def test_a_chart_that_a_script_packages_first(text, is_applied):
    need("helm")
    deployer_of_another_folder()
    switched_chart("charts/guard", {"guard": True})
    assert after(text) == guard_verdict("charts/guard/templates/all.yaml", is_applied=is_applied)


def test_a_packaged_chart_that_does_not_parse_is_reported():
    deployer_of_another_folder()
    switched_chart("guard", {"guard": True})
    write("guard/Chart.yaml", "name: [guard\n")
    write("up.sh", "helm package guard\nhelm install a guard-0.1.0.tgz\n")
    assert "guard/Chart.yaml" in [entry.location.path for entry in checked().unread]
