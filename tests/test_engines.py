"""The table of engines is all that the other packages know of them."""

import ast
import re
import subprocess
import sys
from dataclasses import replace

from tests.support import ROOT, binding, cli, lint, policy, write
from vaplint import engines
from vaplint.engines.engine import Engine, Recovery
from vaplint.model.changes import Change, Remedy
from vaplint.model.engines import EngineInputs
from vaplint.model.gates import Generated

PACKAGE = ROOT / "vaplint"
# The option is released under this name. `check_options` builds the name of the flag from its first word.
RELEASED_OPTION = re.compile(r"gatekeeper[-_]version|\('gatekeeper', options\.gatekeeper_version\)")


def code_of(path):
    """Returns a module's text without its comments and docstrings."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return ast.unparse(tree)


def test_no_module_outside_engines_names_an_engine():
    # The chart catalog goes by the name of Helm, which the loader runs too.
    products = (engine.name for engine in engines.ENGINES if engine is not engines.charts.ENGINE)
    names = re.compile("|".join(products), re.IGNORECASE)
    naming = {
        path.relative_to(PACKAGE)
        for path in PACKAGE.rglob("*.py")
        if names.search(RELEASED_OPTION.sub("", code_of(path)))
    }
    assert {path.parts[0] for path in naming} == {"engines"}


def test_a_run_without_an_engine_does_not_import_its_predictions():
    write("a.yaml", policy(), binding())
    script = "import sys, vaplint; vaplint.check('a.yaml'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {
        name.removeprefix("vaplint.engines.") for name in modules if re.match(r"vaplint\.engines\.\w+\.", name)
    } == {
        "charts.entries",
        "gatekeeper.behaviour",
        "gatekeeper.library",
        "gatekeeper.releases",
    }


def test_a_line_in_the_table_reaches_check_fix_and_recover(monkeypatch):
    def generate(source, objects, settings):
        return replace(objects, policies=tuple(replace(p, generated=Generated(by="Acme")) for p in objects.policies))

    def remedies(gate, made, cluster):
        yield Remedy("flag", [Change(gate.place.parent().at("failurePolicy"), "set", "Ignore")], "asked Acme", "all")

    acme = Engine(
        name="Acme",
        inputs=lambda: EngineInputs(gate_kinds={}),
        generate=generate,
        policy_remedies=remedies,
        recovery=lambda: Recovery(namespace="acme", workloads=("deployment/a",), gate_names="a-", warnings=("Wait.",)),
    )
    table = (*engines.ENGINES, acme)
    for module in ("engines", "recover.runbook", "recover.logs"):
        monkeypatch.setattr(f"vaplint.{module}.ENGINES", table)
    assert [finding.generated_by for finding in lint(policy(), binding()).findings] == ["Acme"]
    assert "asked Acme" in cli("fix", "input.yaml").output
    runbook = cli("recover", "input.yaml").stdout
    assert "kubectl scale --namespace=acme deployment/a --replicas=0" in runbook
    assert "Wait." in runbook
