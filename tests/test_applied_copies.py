"""What a script copies to another place and applies from there counts as applied."""

import pytest

from tests.support import (
    checked,
    clusters_with_errors,
    guard_verdict,
    kustomize,
    need,
    unreached_chart,
    unreached_hazard,
    verdicts,
    write,
)

GUARD = "infra/guard/all.yaml"


@pytest.mark.parametrize(
    ("text", "is_applied"),
    [
        ("cp -r infra/guard /tmp/out\nkubectl apply -f /tmp/out", True),
        ("cp -r infra/guard/ /tmp/out/\nkubectl apply -f /tmp/out/guard/all.yaml", True),
        ("cp -a infra/. build\nkubectl apply -f build/guard", True),
        ("cp -r infra/* build/\nkubectl apply -f build/guard/", True),
        ("cp infra/guard/* build/\nkubectl apply -f build", True),
        ("cp -R infra build/a/b\nkubectl apply -Rf build", True),
        ("cp -r other infra/guard build\nkubectl apply -f build/guard", True),
        ("cp -r -t build infra/guard\nkubectl apply -f build/guard", True),
        ("mv infra/guard build 2>/dev/null\nkubectl apply -f build/*.yaml", True),
        ('TMP=$(mktemp -d)\ncp -r infra "$TMP"\nkubectl apply -f "${TMP}/infra/guard"', True),
        ('cp -r . "$WORK/"\nkubectl apply -f "$WORK/infra/guard"', True),
        ('cp -r infra "$WORK"\ncd "$WORK/infra"\nkubectl apply -f guard', True),
        ('cp -r infra/guard "$WORK"\npushd "$WORK"\nkubectl apply -f .', True),
        ('cp -r infra "$WORK"\nenvsubst < "$WORK/guard/all.yaml" | kubectl apply -f -', True),
        ('cp -r infra "$WORK"\nfor f in "$WORK"/guard/*.yaml; do kubectl apply -f "$f"; done', True),
        ("cd infra\ncp -r guard /tmp/out\nkubectl apply -f /tmp/out", True),
        ('cd "$WORK"\ncp -r "$ROOT/infra/guard" .\nkubectl apply -f "$WORK/guard"', True),
        ('cd "$WORK"\ncp -r "$ROOT/infra/guard" .\nkubectl apply -Rf .', True),
        ("cp -r infra a\ncp -r a/guard b\nkubectl apply -f b", True),
        ("rsync -a --exclude .git infra/ /tmp/out/\nkubectl apply -f /tmp/out/guard", True),
        ('scp -r -i key infra/guard root@$HOST:/tmp/\nssh root@$HOST "kubectl apply -f /tmp/guard"', True),
        ("scp -r infra/guard node:\nssh node kubectl apply -f guard", True),
        ("scp -r infra/guard node:~/\nssh node kubectl apply -f ~/guard", True),
        ("cp -r infra/guard /tmp/out\nkubectl apply -f /tmp/other", False),
        ("cp -r infra /tmp/out\nkubectl apply -f /tmp/out", False),
        ("cp -r infra /tmp/out\nkubectl apply -Rf /tmp/out/other", False),
        ("cp -r infra/guard /tmp/out\nkubectl apply --dry-run=server -f /tmp/out", False),
        ("cp -r /tmp/out infra/guard\nkubectl apply -f /tmp/out", False),
        ('cp -r infra/guard "$BACKUP"\nkubectl apply -f "$OTHER"', False),
        ("# cp -r infra/guard out\nkubectl apply -f out", False),
        ('echo "Run cp -r infra/guard out"\nkubectl apply -f out', False),
        ("rsync -a --exclude infra/guard other/ out\nkubectl apply -Rf out", False),
        ("cp -r infra/guard /tmp/backup\nkubectl apply -Rf .hidden", False),
        ("cp infra/guard/all.yaml /tmp/\nkubectl apply -f /tmp/other.yaml", False),
        ("cp infra/guard/all.yaml /tmp/out\ncp other.yaml /tmp/other\nkubectl apply -f /tmp/other", False),
        ("cp -r infra/guard .\nkubectl apply -f .", False),
        ("mkdir build\ncp -r infra/* build\nkubectl apply -f build", False),
        ("cp -r infra/guard backup\ncd other\nkubectl apply -Rf .", False),
        ("cd other\ncp -r ../infra/guard .\nkubectl apply -f .", False),
        ('cd "$BACKUP"\ncp -r "$ROOT"/infra/guard/. .\ncd "$OTHER"\nkubectl apply -f .', False),
        ("cp -r a b\ncp -r b a/b\nkubectl apply -Rf a", False),
    ],
)
def test_a_folder_of_manifests(text, is_applied):
    unreached_hazard(GUARD)
    write("up.sh", f"{text}\n")
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=is_applied)


def test_the_last_of_many_copies_into_one_folder():
    unreached_hazard(GUARD)
    others = "".join(f"cp -r apps/{number} build/\n" for number in range(200))
    write("up.sh", f"{others}cp -r infra/guard build/\nkubectl apply -Rf build\n")
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=True)


@pytest.mark.parametrize(
    ("text", "is_applied"),
    [
        ('cp -r infra "$T"\nkubectl apply -k "$T/infra/guard"', True),
        ('cp -r infra/* "$T"\ncd "$T/guard"\nkustomize edit set image a\nkustomize build | kubectl apply -f -', True),
        ('cp -r infra/guard/* "$T"\nkustomize build "$T" | kubectl apply -f -', True),
        ('cp -r infra/guard/* "$T"\nkustomize build "$T" | kubeconform', False),
        ('cp -r infra "$T"\nkubectl apply -k "$T/infra/other"', False),
    ],
)
def test_a_kustomization(text, is_applied):
    need("kustomize")
    unreached_hazard(GUARD)
    kustomize("infra/guard", "all.yaml")
    write("up.sh", f"{text}\n")
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=is_applied)


@pytest.mark.parametrize(("name", "clusters"), [("prod", [("prod",)]), ("dev", [])])
def test_a_chart_is_installed_with_the_values_that_were_copied_with_it(name, clusters):
    unreached_chart()
    write("up.sh", f"cp -r guard /tmp/chart\nhelm upgrade -i a /tmp/chart -f /tmp/chart/values-{name}.yaml\n")
    assert clusters_with_errors() == clusters
