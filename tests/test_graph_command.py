import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.support import SAMPLES, binding, checked, cli, need, obj, policy, rule, webhook, write

TWO_WEBHOOKS = SAMPLES / "incidents" / "two-webhooks" / "broken"
# Chooses the first gate as a user would, and then writes down what is on screen.
CLICK = """<script>
addEventListener("hashchange", () => {
  const shown = [...document.querySelectorAll("section")].filter((section) => section.offsetHeight > 0);
  const boxes = [...document.querySelectorAll(".node")];
  const spilt = boxes.filter((box) => box.getBBox().width > box.querySelector("rect").getBBox().width + 1);
  document.title = `${shown.length} shown, ${spilt.length} spilt: ${shown[0].innerText}`;
});
document.querySelector(".node.gate").dispatchEvent(new MouseEvent("click", {bubbles: true}));
</script>"""


def test_mermaid_marks_the_cycle():
    text = cli("graph", TWO_WEBHOOKS).stdout
    assert text.startswith("flowchart LR")
    assert text.count(":::cycle") == text.count("==>") == 8


FAILING = [{"name": "c", "expression": "namespaceObject.metadata.name != 'a'"}]
WITHOUT_NEEDS = {
    "condition-fails": [policy(paramKind=None, matchConditions=FAILING), binding()],
    "webhook-stalls-leases": [webhook(rules=[rule("leases")], failurePolicy="Ignore", timeoutSeconds=30)],
}


@pytest.mark.parametrize("rule_id", WITHOUT_NEEDS)
def test_a_gate_that_waits_for_nothing_is_drawn_with_its_requests(rule_id):
    write("a.yaml", *WITHOUT_NEEDS[rule_id])
    (finding,) = checked().findings
    page = cli("graph", "--format=html")
    assert (finding.rule, page.exit_code, f"[{rule_id}]" in page.stdout) == (rule_id, 0, True)
    text = cli("graph").stdout
    (gate,) = re.findall(rf"(c0n\d+)\W+{finding.gate}", text)
    (leases, *_) = re.findall(r"(c0n\d+)\W.*leases", text)
    assert re.search(rf"{leases} -\S+> {gate}\b", text)


def test_graphviz_takes_the_dot_of_any_name():
    need("dot")
    write("a.yaml", policy('a"\\];x'), binding('a"\\];x'))
    drawn = subprocess.run(
        ["dot", "-Tsvg"], input=cli("graph", "--format=dot").stdout, capture_output=True, text=True, check=True
    )
    assert "policy a&quot;\\];x" in drawn.stdout


def test_fifty_policies_make_a_few_boxes():
    kinds = ({"apiVersion": "example.com/v1", "kind": f"Limit{number}"} for number in range(50))
    write(
        "a.yaml",
        *(o for n, kind in enumerate(kinds) for o in (policy(f"p{n}", [rule()], paramKind=kind), binding(f"p{n}"))),
    )
    page = cli("graph", "--format=html").stdout
    assert 3 < page.count('<a class="node') < 12
    assert all(f"policy p{number}<br><code>a.yaml:" in page for number in range(50))
    assert cli("graph", "--full").stdout.count("{{") == 50


def test_nothing_to_draw_is_said():
    write("a.yaml", obj("v1", "ConfigMap", "a"))
    assert "no gate denies" in cli("graph").stdout


def test_in_a_browser_a_box_leads_to_its_source_and_remedy():
    need("chromium")
    page = cli("graph", "--format=html", TWO_WEBHOOKS).stdout
    assert not re.search(r"https?://|\bsrc=", page)
    write("page.html", page.replace("</body>", CLICK))
    quiet = ("gpu", "quic", "background-networking", "component-update", "sync", "dev-shm-usage")
    command = ["chromium", "--headless", "--no-first-run", *(f"--disable-{name}" for name in quiet)]
    command += ["--no-sandbox"] * (os.geteuid() == 0)
    command += [
        "--user-data-dir=profile",
        "--virtual-time-budget=3000",
        "--dump-dom",
        Path("page.html").absolute().as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    title = re.search("<title>(.*?)</title>", dom, re.DOTALL)[1]
    assert title.startswith("1 shown, 0 spilt")
    assert "manifests.yaml:7" in title
    assert "NotIn [serving-system]" in title
