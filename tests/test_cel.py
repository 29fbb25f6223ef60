import pytest

from tests.support import process, rule, webhook, write
from vaplint.admission.cel import Result, evaluate
from vaplint.boot.profiles import boot_request

NODE = {"id": "n", "operation": "CREATE", "group": "", "version": "v1", "resource": "nodes", "impact": "outage"}
REQUEST = boot_request({**NODE, "user": "system:node:*", "groups": ["system:nodes"]}, "test")
USER = "request.userInfo.username"
CASES = {
    Result.TRUE: [
        "'system:nodes' in request.userInfo.groups",
        f"{USER}.startsWith('system:')",
        f"{USER} != 'alice'",
        "request['resource'].resource == 'nodes'",
        "object.spec.x || true",
        "object != null && oldObject == null && null == namespaceObject",
        "!has(oldObject.metadata) && oldObject.?metadata.?name.orValue('') == ''",
        "sets.intersects(request.userInfo.groups, ['system:nodes']) && !sets.contains(['a'], ['a', 'b'])",
        "request.namespace == 'a' || sets.contains([1], [1]) && [1, 2].sum() == 3",
        "sets.equivalent(['a', 'b'], ['b', 'a', 'a'])",
        "['a', 'b', 'a'].indexOf('a') == 0 && ['a', 'b', 'a'].lastIndexOf('a') == 2 && 'ab'.indexOf('b') == 1",
        "['a', 'b'].isSorted() && ['a', 'b'].max() == 'b' && ['a', 'b'].min() == 'a'",
        "request.resource.resource.find('o[a-e]+') == 'ode' && 'a.b'.findAll('[^.]+') == ['a', 'b']",
        f"{USER}.matches('^system:node') && {USER}.contains(':node:')",
        "!has(request.namespace)",
        "request.?namespace.orValue('') == ''",
        "'object.spec' == \"object.spec\" // object.spec",
    ],
    Result.FALSE: [f"{USER} in ['alice', 'bob']", "has(object.spec.x) && request.kind.kind == 'Pod'"],
    Result.ERROR: [
        "request.namespace != 'kube-system'",
        "request.subResource == ''",
        "1 / 0 == 1",
        "namespaceObject.metadata.name != 'kube-system'",
        "oldObject.metadata.name == 'a'",
    ],
    Result.UNKNOWN: [
        f"{USER} == 'system:node:n1'",
        f"{USER}.startsWith('system:node:n')",
        f"{USER}.endsWith('1')",
        f"{USER} + 'x' != 'alice'",
        f"size({USER}) > 14",
        "has(object.metadata.labels)",
        "object.?spec.hasValue()",
        "has(request.userInfo.extra)",
        "'name' in object.metadata",
        "request.namespace == 'a' || object.spec.x",
        "request.namespace == 'a' || 'a'.find('(a)+') == 'a'",
        "authorizer.group('').resource('nodes').check('get').allowed()",
        "[{'operation': 'x'}].exists(request, request.operation == 'CREATE')",
        "this is not CEL",
        "'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'.find('(a+)+b') == ''",
        "'ab'.findAll('a*').size() == 2",
        "object.spec == null",
        "size(oldObject) == 0",
        f"{USER}.contains('n1')",
        "(" * 600 + "true" + ")" * 600,
        "".join(f"[1,2,3,4,5,6,7,8,9].all(v{n}, " for n in range(9)) + "true" + ")" * 9,
    ],
}


@pytest.mark.parametrize(("result", "expression"), [(result, text) for result, own in CASES.items() for text in own])
def test_expression(result, expression):
    assert evaluate(expression, REQUEST) is result


def test_without_the_evaluator_conditions_are_unknown_and_that_is_said(monkeypatch):
    write("blocker/cel_expr_python.py", "raise ImportError")
    write("hook.yaml", webhook(rules=[rule("nodes")], matchConditions=[{"name": "never", "expression": "false"}]))
    assert b"no finding" in process("check", "hook.yaml").stdout
    monkeypatch.setenv("PYTHONPATH", "blocker")
    result = process("check", "hook.yaml")
    assert result.returncode == 0
    assert b"may deny" in result.stdout
    assert b"cel-expr-python is not installed" in result.stdout
