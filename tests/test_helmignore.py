"""vaplint leaves out the templates that helm leaves out."""

import subprocess

import pytest

from tests.support import binding, checked, local_chart, need, policy, text_of, verdicts, write


@pytest.mark.parametrize(
    ("rule", "is_kept"),
    [
        ("[^a]ll.yaml", True),
        ("[^b]ll.yaml", False),
        ("[!a]ll.yaml", False),
        ("[!b]ll.yaml", True),
        ("templates/[a-c]*", False),
        (r"all\.yaml", False),
        (r"\*.yaml", True),
    ],
)
def test_classes_and_escapes(rule, is_kept):
    need("helm")
    local_chart("guard", text_of(policy(), binding()))
    write("guard/.helmignore", rule)
    assert (
        b"Policy" in subprocess.run(["helm", "template", "guard"], capture_output=True, check=True).stdout
    ) == is_kept
    assert verdicts(checked()) == [("error", "guard", "guard/templates/all.yaml")] * is_kept
