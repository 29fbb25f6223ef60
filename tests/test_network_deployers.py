"""What deployers and `fix` do with pulled sources."""

import pytest

from tests.charts import FAIL, chart
from tests.support import argo, binding, cli, constraint, obj, policy, template, text_of, verdicts, workload, write
from tests.test_gatekeeper import AUDIT
from tests.test_network import ERROR, SYNC, deploy, online, own_settings, publish_commit, source  # noqa: F401


@pytest.mark.parametrize("deployer", ["flux", "argo"])
def test_a_chart_in_another_git_repository(deployer):
    chart(folder="other/charts/guard")
    url = publish_commit()
    own = {"chart": "./charts/guard", "sourceRef": {"kind": "GitRepository", "name": "other"}}
    release = obj("helm.toolkit.fluxcd.io/v2", "HelmRelease", "guard", spec={"chart": {"spec": own}, "values": FAIL})
    application = argo("guard", repoURL=url, path="charts/guard", helm={"valuesObject": FAIL})
    write(SYNC, *([source("GitRepository", "other", url=url), release] if deployer == "flux" else [application]))
    assert (verdicts(report := online()), report.unread) == (ERROR, ())


@pytest.mark.parametrize("recurse", [False, True])
def test_argo_enters_subfolders_only_when_told_to(recurse):
    write("other/all/below/policy.yaml", policy(), binding())
    write(SYNC, argo("all", repoURL=publish_commit(), path="all", directory={"recurse": recurse}))
    assert verdicts(online()) == ERROR * recurse


def test_fix_sets_the_values_of_a_pulled_gatekeeper(server):
    flags = [f"--default-create-vap-{name}=VALUE" for name in ("for-templates", "binding-for-constraints")]
    image = "openpolicyagent/gatekeeper:v3.22.0"
    text = text_of(workload("gatekeeper-audit", "gatekeeper-system", image, args=[*AUDIT, *flags]))
    keys = "defaultCreateVAPForTemplates", "defaultCreateVAPBindingForConstraints"
    for key in keys:
        text = text.replace("VALUE", f"{{{{ .Values.{key} }}}}", 1)
    files = {"templates/audit.yaml": text, "values.yaml": text_of(dict.fromkeys(keys, True))}
    server.publish(files, "3.22.0", "gatekeeper")
    deploy(server.url, "3.22.0", template(), constraint(), chart="gatekeeper")
    assert verdicts(online())
    assert "+    defaultCreateVAPForTemplates: false" in cli("fix", "repo", "--strategy", "flag").output
