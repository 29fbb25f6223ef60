"""Goes through the resources of a module and of the modules that it calls."""

import re
from collections.abc import Iterator

from vaplint.model.locations import Unread
from vaplint.sources.apply import Apply
from vaplint.sources.deployers.deployer import UNFOLLOWED_ADVICE
from vaplint.sources.deployers.terraform.folders import RULES, folders_for
from vaplint.sources.deployers.terraform.helm import release_of
from vaplint.sources.deployers.terraform.manifests import object_of
from vaplint.sources.deployers.terraform.modules import Module
from vaplint.sources.deployers.terraform.syntax import Block
from vaplint.sources.deployers.terraform.terms import UNKNOWN, place_at

_MAY_NOT_EXIST = "its count or for_each is not known"
# Stands in for `count` and `each` in a block that has no instance.
_NO_INSTANCE = {"count": UNKNOWN, "each": UNKNOWN}


def applies_of(module: Module, address: str = "", doubt: str = "") -> Iterator[Apply]:
    module.reader.paths |= dict.fromkeys(module.files)
    if module.unread:
        yield Apply(source=None, label="Terraform", unread=tuple(module.unread), open_ended=True)
    for block in module.blocks.values():
        if block.type == "module" and len(block.labels) == 1:
            yield from _call(module, block, f"{address}module.{block.labels[0]}", doubt)
        elif block.type == "resource" and len(block.labels) == 2:
            yield from _resource(module, block, f"Terraform {address}{'.'.join(block.labels)}", doubt)


def _call(module: Module, block: Block, address: str, doubt: str) -> Iterator[Apply]:
    folder, folders = module.folder_of(block), folders_for(module.reader.setup)
    if folder and not folders.matters(folder):
        return  # a remote module that it calls is listed when its own folder is read
    instances = list(module.instances(block))
    if folder is None or not module.reader.may_go_on():
        reason = f"the Terraform module {block.labels[0]} is not in the input"
        yield from [_listed(block, f"Terraform {address}", reason, shows_gate=False)] if instances else ()
        return
    for names, certain in instances:
        own_doubt = doubt if certain else _MAY_NOT_EXIST
        yield from applies_of(module.child(block, folder, names), f"{address}.", own_doubt)
    if not instances:
        # Its files are consumed all the same, so that they are not judged on their own.
        list(applies_of(module.child(block, folder, _NO_INSTANCE)))


def _resource(module: Module, block: Block, label: str, doubt: str) -> Iterator[Apply]:
    kind, setup, place = block.labels[0], module.reader.setup, place_at(block.node.location)
    if kind not in RULES["followed"]:
        text = block.node.text
        shows_gate = bool(re.search("webhook|admission", kind)) or setup.gates.shown_in(text.encode())
        may_deploy = re.fullmatch("|".join(RULES["listed"]), kind) or re.search(RULES["commands"], text)
        if may_deploy or setup.gates.shown_in(text.encode()):
            yield _listed(block, label, f"vaplint does not follow this Terraform {kind}", shows_gate=shows_gate)
        return
    instances = list(module.instances(block))
    for names, certain in instances:
        body, own_doubt = module.body(block, names), doubt if certain else _MAY_NOT_EXIST
        if kind == "helm_release":
            yield release_of(body, place, label, own_doubt, module.reader)
        else:
            yield object_of(kind, body, place, label, own_doubt, setup)
    if not instances:
        module.body(block, _NO_INSTANCE)


def _listed(block: Block, label: str, reason: str, *, shows_gate: bool) -> Apply:
    unread = Unread(block.node.location, reason, advice=UNFOLLOWED_ADVICE, shows_gate=shows_gate)
    return Apply(source=None, label=label, place=place_at(block.node.location), unread=(unread,), open_ended=True)
