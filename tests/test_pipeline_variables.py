"""A variable in a pipeline stands for the values of its matrix, its loop or its declaration."""

import json

import pytest
import yaml

from tests.support import checked, guard_verdict, unreached_hazard, verdicts, write

GUARD = "infra/guard/all.yaml"
DIR = "infra/guard"


def job(path, verb="apply", **matrix):
    return {"steps": [{"run": f"kubectl {verb} -f {path}"}], "strategy": {"matrix": matrix}}


def applying(path, **fields):
    return {**fields, "script": f"kubectl apply -f {path}"}


@pytest.mark.parametrize("flow", [False, None])
@pytest.mark.parametrize(
    ("pipeline", "is_applied"),
    [
        ({"jobs": {"up": job("${{ matrix.dir }}", dir=["other", DIR])}}, True),
        ({"jobs": {"up": job("${{ matrix.app-dir }}", include=[{"app-dir": DIR}])}}, True),
        ({"jobs": {"up": job("${{ matrix.app.path }}", app=[{"name": "a", "path": DIR, "values": "b"}])}}, True),
        ({"jobs": {"up": job("infra/${{ matrix.part }}", part="${{ fromJSON(needs.a.outputs.b) }}")}}, True),
        ({"jobs": {"up": job("infra/${{ matrix.part }}", part=["a"], include="${{ fromJSON(vars.MORE) }}")}}, True),
        ({"jobs": {"up": job("infra/${{ matrix.part }}", part=["shop"])}}, False),
        ({"jobs": {"a": job("${{ matrix.d }}", "diff", d=[DIR]), "b": job("${{ matrix.d }}", d=["other"])}}, False),
        ({"jobs": {"a": job("${{ matrix.d }}", d=["other"]), "b": job("${{ matrix.d }}", "diff", d=[DIR])}}, False),
        (applying("${{ github.event.inputs.dir }}", on={"call": {"inputs": {"dir": {"default": DIR}}}}), True),
        (applying("$[[ inputs.dir ]]", spec={"inputs": {"dir": {"options": ["other", DIR]}}}), True),
        (applying("infra/${{ inputs.part }}", inputs={"part": {"default": "shop"}}), True),
        (applying("${{ inputs.dir || 'infra/guard' }}"), True),
        (applying("{{ dir | default('infra/guard') }}"), True),
        (applying("{{ top | quote }}/infra/guard"), True),
        (applying("${{ parameters.dir }}", parameters=[{"name": "dir", "default": DIR}]), True),
        (applying("${{ parameters.dir }}", steps=[{"template": "lint.yml", "parameters": {"dir": DIR}}]), False),
        (applying("$(dir)", variables=[{"group": "a"}, {"name": "dir", "value": DIR}]), True),
        (applying("${{ variables.dir }}", variables={"dir": DIR}), True),
        (applying("infra/$PART", variables={"PART": {"value": "shop", "description": "What to deploy"}}), True),
        ({".up": applying("$DIR"), "up": {"extends": ".up", "parallel": {"matrix": [{"DIR": ["a", DIR]}]}}}, True),
        ({"cmds": [applying("{{.ITEM}}", **{"for": [DIR]})]}, True),
        ({"cmds": [applying("infra/{{.ITEM}}", **{"for": {"var": "PARTS"}})]}, True),
        ({"cmds": [applying("{{.DIR}}", vars={"DIR": DIR})]}, True),
        ([applying("{{ item }}", loop=["other", DIR])], True),
        ([{"vars": {"dirs": ["other", DIR]}, "tasks": [applying("{{ item }}", loop="{{ dirs }}")]}], True),
        ([applying("infra/{{ item }}", loop=[{"a": 1}])], True),
        ([applying("{{ item }}", loop=["other"]), {"script": "yamllint {{ item }}", "loop": [DIR]}], False),
    ],
)
def test_a_variable(pipeline, is_applied, flow):
    unreached_hazard(GUARD)
    write("pipeline.yml", yaml.safe_dump(pipeline, default_flow_style=flow, sort_keys=False, width=200))
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=is_applied)


def test_steps_that_an_alias_repeats_have_the_matrix_of_each_job():
    unreached_hazard(GUARD)
    first = job("infra/${{ matrix.part }}", part=["shop"])
    write(
        "pipeline.yml", yaml.safe_dump({"jobs": {"a": first, "b": job("", part=["guard"]) | {"steps": first["steps"]}}})
    )
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=True)


def test_a_job_applies_the_file_that_a_matrix_has_written():
    unreached_hazard(GUARD)
    render = job("", env=["prod"]) | {"steps": [{"run": f"envsubst < {GUARD} > dist/${{{{ matrix.env }}}}.yaml"}]}
    write("pipeline.yml", json.dumps({"jobs": {"a": render, "b": job("dist/$ENV.yaml")}}, indent=1))
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=True)
