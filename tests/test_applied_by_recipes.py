"""A recipe applies what make or just puts in the place of its variables."""

import pytest

from tests.support import checked, guard_verdict, unreached_hazard, verdicts, write

GUARD = "infra/guard/all.yaml"
APPLY = "kubectl apply -f"
WITH_FLAGS = "up:\n\tkubectl apply $(FLAGS)"
# A Makefile, and whether `make up` applies the gate.
MAKEFILES = [
    (f"up: {GUARD} other.yaml\n\t{APPLY} $<", True),
    (f"up: other.yaml {GUARD}\n\t{APPLY} $<", False),
    (f"up: other.yaml \\\n    {GUARD} ## Deploys\n\n# all of it\n\tcat $^ | {APPLY} -", True),
    (f"up: other.yaml | {GUARD}\n\tcat $^ | {APPLY} -", False),
    (f"up: {GUARD} ; envsubst < $< | {APPLY} -", True),
    (f"up: {GUARD}\nifndef SKIP\n\t{APPLY} $(<D)\nendif", True),
    (f"lint: {GUARD}\n\tyamllint $<\nup: other.yaml\n\t{APPLY} $<", False),
    (f"out.yaml: {GUARD}\n\tenvsubst < $< > $@\nup: out.yaml\n\t{APPLY} $<", True),
    (f"out.yaml: {GUARD}\n\tenvsubst < $< > $@\nup: other.yaml\n\t{APPLY} $<", False),
    (f"out-%.yaml:\n\tenvsubst < infra/$*/all.yaml > $@\nup: out-guard.yaml\n\t{APPLY} $<", True),
    (f"DIRS := other infra/guard\n.PHONY: $(DIRS)\nup: $(DIRS)\n$(DIRS):\n\t{APPLY} $@", True),
    (f"up: guard\nshop guard:\n\t{APPLY} infra/$@", True),
    (f"up: shop\nshop:\n\t{APPLY} infra/$@\nguard:\n\tyamllint infra/$@", False),
    (f"up: up-guard\nup-%:\n\t{APPLY} infra/$*", True),
    (f"up: infra/guard/.done\ninfra/guard/.done:\n\t{APPLY} $(@D)", True),
    (f"ALL = infra/guard/.done\nup: $(ALL)\n$(ALL): %/.done: %/all.yaml\n\t{APPLY} $(@D)", True),
    (f"up: DIR := infra/guard\nup: apply\napply:\n\t{APPLY} $(DIR)", True),
    (f"lint:\n\tcd infra && yamllint .\nup:\n\t{APPLY} guard", False),
    (f"DIR := $(abspath infra/guard)\nup:\n\t{APPLY} $(DIR)", True),
    (f"TOP := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))\nup:\n\t{APPLY} $(TOP)infra/guard", True),
    (f"DIRS = $(sort $(dir $(wildcard infra/*/all.yaml)))\nup:\n\t{APPLY} $(DIRS)", True),
    (f"FILES = other.yaml {GUARD}\nup:\n\tkubectl apply $(addprefix -f ,$(FILES))", True),
    (f"up:\n\t{APPLY} $(addsuffix /all.yaml,$(addprefix infra/,guard))", True),
    (f"up:\n\t{APPLY} $(addprefix infra/,shop)", False),
    (f"TOP = infra\nPARTS = guard\nup:\n\t{APPLY} $(PARTS:%=$(TOP)/%)", True),
    (f"PARTS = guard\nup:\n\t{APPLY} $(patsubst %,infra/%/all.yaml,$(PARTS))", True),
    (f"DIRS = other infra/guard\nup:\n\t$(foreach d,$(DIRS),{APPLY} $(d);)", True),
    (f"up:\n\t$(foreach a,infra,$(foreach b,shop guard,\\\n\t  {APPLY} $(a)/$(b) &&)) true", True),
    ("up:\n\tkubectl apply \\\n\t  $(foreach d,shop guard,-f infra/$(d))", True),
    (f"up:\n\t$(foreach d,infra/guard,yamllint $(d);)\n\t$(foreach d,other,{APPLY} $(d);)", False),
    (f"define apply\n\t{APPLY} $(2)\nendef\nup:\n\t$(call apply,shop,infra/guard)", True),
    (f"apply = {APPLY} $1\nDIR = infra/guard\nup:\n\t$(call apply, $(DIR))", True),
    (f"apply = {APPLY} $1\nlint = yamllint $1\nup:\n\t$(call lint,infra/guard)\n\t$(call apply,other)", False),
    (f"FLAGS = -n guard -f infra/guard\n{WITH_FLAGS}", True),
    (f"FLAGS=-f other \\\n  -f infra/guard\n{WITH_FLAGS}", True),
    (f"FLAGS = -f other\nFLAGS+=-f infra/guard\n{WITH_FLAGS}", True),
    (f"FLAGS ?= -f infra/guard\n{WITH_FLAGS}", True),
    (f"override FLAGS ::= -f infra/guard\n{WITH_FLAGS}", True),
    (f"define FLAGS\n-f infra/guard\nendef\n{WITH_FLAGS}", True),
    ("up:\n\t$(MAKE) apply FLAGS='-f infra/guard'\napply:\n\tkubectl apply $(FLAGS)", True),
    (f"FLAGS=-f other # -f infra/guard\n{WITH_FLAGS}", False),
    (f"FLAGS = -f other --cache-dir infra/guard\n{WITH_FLAGS}", False),
    (f"export DIRS=other infra/guard\nup:\n\tfor d in $(DIRS); do {APPLY} $$d; done", True),
    (f"DIRS != ls -d infra/*\nup:\n\tfor d in $(DIRS); do {APPLY} $$d; done", True),
    (f"up:\n\tD=other ls infra/guard\n\tD=other; {APPLY} $$D", False),
]
# The same for a justfile.
JUSTFILES = [
    ("flags := '-f infra/guard'\nup:\n  kubectl apply {{flags}}", True),
    (f"up dir='infra/guard':\n  {APPLY} {{{{dir}}}}", True),
    (f"top := 'infra/guard'\n\n[private]\n@up $dir=top:\n  true\n\n  {APPLY} $dir", True),
    (f"up: (apply 'a' \"infra/guard\")\napply name dir:\n  {APPLY} {{{{ dir }}}}", True),
    (f"up: (apply 'infra/guard' 'other')\napply name dir:\n  {APPLY} {{{{ dir }}}}", False),
    (f"up: (apply 'other' 'infra/guard')\napply +all:\n  for d in {{{{all}}}}; do {APPLY} $d; done", True),
    (f"lint dir='infra/guard':\n  yamllint {{{{dir}}}}\nup dir='other':\n  {APPLY} {{{{dir}}}}", False),
]


@pytest.mark.parametrize(
    ("name", "text", "is_applied"),
    [*(("Makefile", *own) for own in MAKEFILES), *(("justfile", *own) for own in JUSTFILES)],
)
def test_a_recipe(name, text, is_applied):
    unreached_hazard(GUARD)
    write(name, f"{text}\n")
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=is_applied)
