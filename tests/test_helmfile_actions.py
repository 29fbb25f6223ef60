"""What is taken out of a helmfile template, and which values are unknown for it."""

import pytest

from vaplint.sources.deployers.helmfile_actions import UNKNOWN, Scope, offline
from vaplint.sources.deployers.helmfile_values import unknown_keys

SCOPE = Scope("prod", {"app": {"name": "shop", "token": "ref+vault://shop/token"}}, complete=True)
PLACEHOLDER = f'{{{{"{UNKNOWN}"}}}}'


def prepared(source, scope=SCOPE):
    return offline(source, scope, lambda _: None)


@pytest.mark.parametrize(
    "reference",
    [".Values.app.KEY", 'index .Values.app "KEY"', '.Values | get "app.KEY"', '.Values | dig "app" "KEY" ""'],
)
def test_only_a_reference_to_an_unknown_value_is_replaced(reference):
    known, unknown = (f"{{{{ {reference.replace('KEY', key)} }}}}" for key in ("name", "token"))
    assert (prepared(known).text, prepared(unknown).text) == (known, PLACEHOLDER)


@pytest.mark.parametrize(
    "change",
    [
        '{{ $own = env "A" }}',
        '{{ $_ := set $own "a" (env "A") }}',
        '{{ unset $own (env "A") }}',
        '{{ if env "A" }}{{ $own = 1 }}{{ end }}',
    ],
)
def test_a_variable_is_unknown_after_an_unknown_change(change):
    text = prepared("{{ $own := dict }}{{ $own }}" + change + "{{ $other }}{{ $own }}").text
    assert text.startswith("{{ $own := dict }}{{ $own }}")
    assert text.endswith("{{ $other }}" + PLACEHOLDER)


def test_one_template_is_prepared_for_each_scope_on_its_own():
    source, partial = "{{ .Values.other }}", Scope("dev", {}, complete=False)
    assert [prepared(source, scope).text for scope in (SCOPE, partial, SCOPE)] == [source, PLACEHOLDER, source]


@pytest.mark.parametrize(
    ("block", "expected"),
    [("  inner:\n    mode: Fail\n", [("top", "inner", "mode")]), ("  inner:\n", [("top", "inner")])],
)
def test_a_block_that_is_left_out_makes_its_innermost_keys_unknown(block, expected):
    assert unknown_keys(prepared('top:\n  size: 1\n{{- if env "A" }}\n' + block + "{{- end }}\nlast: 1\n")) == expected
