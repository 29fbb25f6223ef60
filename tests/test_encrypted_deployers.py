"""A deployer whose source is encrypted is listed as not read, and may apply any folder."""

from pathlib import Path

import pytest

from tests.support import argo, checked, flux, obj, release, unreached_hazard, verdicts, write

HIDDEN = "ENC[AES256_GCM,data:a/b+c=,iv:d/e,tag:f,type:str]"
SOPS = {"sops": {"version": "3.9.1"}}
GENERATED = {
    "generators": [{"list": {"elements": [{"folder": HIDDEN}]}}],
    "template": {"metadata": {"name": "guard"}, "spec": argo("guard", path="{{folder}}")["spec"]},
}
DEPLOYERS = {
    "Argo CD path": argo("guard", path=HIDDEN),
    "Argo CD chart": argo("guard", chart=HIDDEN),
    "ApplicationSet": obj("argoproj.io/v1alpha1", "ApplicationSet", "guard", spec=GENERATED),
    "Flux path": flux("guard", HIDDEN),
    "Flux chart": release(chart=HIDDEN) | {"metadata": {"name": "guard"}},
    "Fleet": obj("fleet.cattle.io/v1alpha1", "GitRepo", "guard", spec={"repo": HIDDEN, "paths": [HIDDEN]}),
    "k3s": obj("helm.cattle.io/v1", "HelmChart", "guard", spec={"chart": HIDDEN}),
}


@pytest.fixture(autouse=True)
def other_deployer():
    unreached_hazard()


@pytest.mark.parametrize("name", DEPLOYERS)
def test_it_is_listed_and_no_folder_is_called_not_applied(name):
    write("boot/app.yaml", DEPLOYERS[name] | SOPS)
    report = checked()
    assert {verdict[:3] for verdict in verdicts(report)} == {("error", "guard", "guard/all.yaml")}
    (entry,) = report.unread
    assert entry.reason.endswith("guard is encrypted")
    line = Path(entry.location.path).read_text().splitlines()[entry.location.line - 1]
    assert HIDDEN in line or "{{folder}}" in line


def test_an_encrypted_value_hides_no_source():
    write("other/app.yaml", release("1.0.0", "shop", path=HIDDEN, chart_name=HIDDEN) | SOPS)
    report = checked()
    assert [verdict[0] for verdict in verdicts(report)] == ["warning"]
    assert [entry.reason.partition(",")[0] for entry in report.unread] == ["the chart shop is remote"]


def test_its_other_sources_are_followed():
    application = argo("both")
    plain = application["spec"].pop("source")
    application["spec"]["sources"] = [plain | {"path": HIDDEN}, plain | {"path": "absent"}]
    write("boot/app.yaml", application | SOPS)
    reasons = [entry.reason for entry in checked().unread]
    assert reasons[0] == "the source of Argo CD Application argocd/both is encrypted"
    assert [reason.split()[0] for reason in reasons[1:]] == ["absent"]
