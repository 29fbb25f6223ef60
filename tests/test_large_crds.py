"""A CRD's schemas are not parsed unless they can matter, and the answers are those of a full parse."""

import pytest

from tests.support import binding, lint, policy, text_of
from vaplint.engines.inputs import engine_inputs
from vaplint.parse import open_source
from vaplint.sources.applied import Contents
from vaplint.sources.kinds import gate_kinds
from vaplint.sources.wrapped import wrappers_in

CRD = """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: policies.kyverno.io
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: |
          Kyverno makes a ValidatingWebhookConfiguration with the label webhook.kyverno.io/managed-by.

          served: false
        type: &type object
    served: true
  - schema:
      openAPIV3Schema:
        type: object
    name: v2
    served: false
  group: kyverno.io
  names: {kind: Policy}
"""
SAME_APIS = {
    "plain": CRD,
    "CRLF": CRD.replace("\n", "\r\n"),
    "comment at the margin": CRD.replace("        type: &type", "# a comment\n        type: &type"),
    "comment after the key": CRD.replace("openAPIV3Schema:", "openAPIV3Schema: # generated"),
    "anchor in a schema": CRD + "status: {type: *type}\n",
    "quoted text at the margin": CRD.replace("&type object", '"an\nobject"'),
    "syntax error in a schema": CRD.replace("&type object", "[object"),
}


@pytest.mark.parametrize("exhaustive", [False, True])
@pytest.mark.parametrize("text", SAME_APIS.values(), ids=SAME_APIS)
def test_a_crd_serves_its_versions_however_its_schemas_are_written(text, exhaustive):
    contents = Contents(files=[open_source("crd.yaml", text.encode(), exhaustive=exhaustive)])
    asked = ["kyverno.io/v1", "kyverno.io/v1/Policy", "kyverno.io/v2", "kyverno.io/v1/Kyverno"]
    assert list(filter(contents.serves, asked)) == asked[:2]


def test_a_crd_that_only_speaks_of_gates_is_not_parsed_whole():
    objects, gates = open_source("crd.yaml", CRD.encode()), gate_kinds(engine_inputs())
    assert Contents(files=[objects]).serves("kyverno.io/v1/Policy")
    assert (list(gates.find(objects)), wrappers_in(objects, gates)) == ([], [])
    assert [chunk.parsed for chunk in objects.chunks] == [None]


def test_a_gate_that_a_slip_has_buried_in_a_crd_is_reported():
    buried = "".join(f" {line}\n" for line in ("---", *text_of(policy()).splitlines()))
    report = lint(CRD + buried, binding())
    assert [entry.broken for entry in report.unread] == [True]
