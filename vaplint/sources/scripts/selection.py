"""Picks the files that may hold a command, so that no other is searched for one."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from vaplint.model.locations import InputError
from vaplint.model.records import record
from vaplint.parse import Index
from vaplint.parse.clues import contains, contains_any, looks_like_manifest
from vaplint.parse.source import decode
from vaplint.sources.files import Files
from vaplint.sources.layout import (
    is_in_fixture,
    is_other_code,
    is_program,
    is_program_or_template,
    is_script,
    may_deploy,
)
from vaplint.sources.scripts.argument_lists import may_list_apply, may_list_install
from vaplint.sources.scripts.other_clients import may_have_other_client
from vaplint.sources.scripts.pipeline_steps import commands_of_steps, may_have_steps
from vaplint.sources.walk import Listing, is_manifest
from vaplint.sources.wrapped import is_test_definition

if TYPE_CHECKING:
    from vaplint.sources.scripts.links import Links
    from vaplint.sources.scripts.output import AppliedOutput
    from vaplint.sources.scripts.text import ScriptText

_SHEBANG = re.compile(rb"#!.*[/ ](?:ba|da|k|z|a|fi|pw)?sh\b")
_START_BYTES = 128
_LARGE_BYTES = 1_000_000
_VERBS = (b" install", b" upgrade", b" apply", b" create", b" replace", b" patch", b" app set ")
_DEPLOYER_OPTIONS = (b"--chart", b"--helm-")  # of flux and of argocd
_SENDING_OPTIONS = (b"create -", b"replace -", b"--path")
_CLIENTS = (b"kubectl", b"KUBECTL", b"helm ", b"HELM")
_RENDERERS = (b"kustomize ", b"KUSTOMIZE", b"helm template", b"HELM", b"envsubst")
_VERB_IN_VARIABLE = (b"kubectl $", b'kubectl "$', b"oc $", b'oc "$', b"KUBECTL")
_CLIENT_IN_LIST = (b"kubectl", b"- oc", b"[oc", b'"oc"', b"'oc'", b"bin/oc")
_GATE_NAMES = (b"ookconfiguration", b"ookConfiguration", b"dmissionpolic", b"dmissionPolic", b"/webhooks/")
_PATCH_BY_CLUE = (
    (b"patch", rb"""patch(?: +["']?[-$]\S|[\s\\"',-]+(?i:validating|mutating))"""),
    (b" -f", rb" -f[ =]?-(?![\w-])"),
)


@record(eq=False)
class Scripts:
    """The scripts of one listing, less those of tests and examples."""

    paths: Sequence[str]
    with_commands: Mapping[str, "AppliedOutput"]  # those that may run one, and the pipelines, by their paths
    links: "Links | None"  # if there are any of those


ScriptsOf = Callable[[Listing], Scripts]


def scripts_in(listing: Listing, files: Files) -> Scripts:
    scripts = (path for path in listing.others if is_script(path) or _starts_as_script(path, files))
    paths = [path for path in scripts if may_deploy(path, listing.root)]
    settings = (path for path in listing.manifests if not _is_plainly_manifest(path, files))
    other_yaml = [path for path in settings if may_deploy(path, listing.root)]
    with_commands = [path for path in paths if _may_run_or_render(files.as_utf8(path))]
    return _linked(paths, [*with_commands, *_pipelines(other_yaml, files)], other_yaml, listing, files)


def _is_plainly_manifest(path: str, files: Files) -> bool:
    """To find one object in a large file, such as a dump in JSON, is quicker than to search it all for commands."""
    content = files.as_utf8(path)
    return looks_like_manifest(content) or (len(content) > _LARGE_BYTES and files.index(path).has_objects())


def _linked(
    paths: Sequence[str], with_commands: Sequence[str], other_yaml: Sequence[str], listing: Listing, files: Files
) -> Scripts:
    """Each of `other_yaml` may be a pipeline that calls a script."""
    if not with_commands:
        return Scripts(paths, {}, None)
    from vaplint.sources.scripts.handover import outputs_of
    from vaplint.sources.scripts.links import Links

    links = Links([*paths, *other_yaml], partial(_text_of, files=files), listing, files)
    return Scripts(paths, outputs_of(with_commands, [*paths, *with_commands], links, listing), links)


def _text_of(path: str, files: Files) -> "ScriptText":
    from vaplint.sources.scripts.text import ScriptText

    if not is_manifest(path):
        return ScriptText.of_file(path, files)
    if (index := files.index(path)).has_objects():
        return ScriptText(files.show(path), b"")
    return ScriptText(
        files.show(path), files.as_utf8(path), commands_of_steps(path, files), index.other_mappings, is_yaml=True
    )


def _starts_as_script(path: str, files: Files) -> bool:
    if is_program_or_template(path):  # other searches have read these
        return _SHEBANG.match(files.as_utf8(path), 0, _START_BYTES) is not None
    if "." in os.path.basename(path) or not files.is_file(path):
        return False
    # A file with no ending may be a large binary, so only its start is read.
    try:
        with open(path, "rb") as stream:
            return _SHEBANG.match(decode(path, stream.read(_START_BYTES)).content) is not None
    except (OSError, InputError):
        return False


def _pipelines(paths: Sequence[str], files: Files) -> Iterator[str]:
    """A pipeline is any YAML file that holds no Kubernetes object."""
    with_verbs = (path for path in paths if _may_run_or_render(text := files.as_utf8(path)) or may_have_steps(text))
    return (path for path in with_verbs if not files.index(path).has_objects())


def manifests_with_commands(listing: Listing, files: Files) -> Iterator[str]:
    """A Job, or a node that joins, may run a command too. One may close a webhook once its backend is ready."""
    holders = (path for path in listing.manifests if may_hold_command(files.as_utf8(path)))
    return (path for path in holders if not is_in_fixture(path, listing.root) and _is_deployed(files.index(path)))


def programs_with_commands(listing: Listing, files: Files) -> Iterator[str]:
    """A program may have a hook, or the script with which a node starts."""
    programs = (path for path in listing.others if is_program_or_template(path) or is_other_code(path))
    holders = (path for path in programs if may_hold_command(files.as_utf8(path)))
    return (path for path in holders if not is_in_fixture(path, listing.root))


def programs_that_apply(listing: Listing, files: Files) -> Scripts:
    """Returns the programs with a hook or a provisioner that may send a file to a cluster."""
    code = (path for path in listing.others if is_program(path) or is_other_code(path))
    programs = (path for path in code if may_deploy(path, listing.root))
    senders = [path for path in programs if _may_send_file(files.as_utf8(path))]
    return _linked(senders, senders, (), listing, files)


def _may_send_file(content: bytes) -> bool:
    """The verbs are common words in a program, so one counts only with an option or with the name of a client."""
    if contains_any(content, _SENDING_OPTIONS) or _may_apply(content) or _may_deploy_chart(content):
        return True
    return may_have_other_client(content) or (contains_any(content, _CLIENTS) and may_run_command(content))


def may_hold_command(content: bytes) -> bool:
    """Objects are many and large, so only the plainest spellings are looked for."""
    return _may_deploy_chart(content) or (contains(content, b"://") and _may_apply(content)) or _may_patch(content)


def _may_run_or_render(content: bytes) -> bool:
    """What a script only renders may be applied by another."""
    return may_run_command(content) or contains_any(content, (*_RENDERERS, *_VERB_IN_VARIABLE))


def may_run_command(content: bytes) -> bool:
    has_clue = contains_any(content, (*_VERBS, b" bootstrap ")) or may_have_other_client(content)
    return has_clue or _may_apply(content) or _may_deploy_chart(content) or _may_patch(content)


def _may_deploy_chart(content: bytes) -> bool:
    return (contains(content, b"helm") and _may_install(content)) or contains_any(content, _DEPLOYER_OPTIONS)


def _may_install(content: bytes) -> bool:
    return (contains(content, b"helm ") and contains_any(content, _VERBS)) or may_list_install(content)


def _may_apply(content: bytes) -> bool:
    as_line = contains(content, b"apply -") or contains(content, b"create -f")
    return as_line or (contains_any(content, _CLIENT_IN_LIST) and may_list_apply(content))


def _may_patch(content: bytes) -> bool:
    """A gate that is piped back to the cluster counts as patched."""
    patterns = [pattern for clue, pattern in _PATCH_BY_CLUE if contains(content, clue)]
    if patterns and contains(content, b"enforcementAction") and contains(content, b" patch "):
        return True  # the kind of a Constraint may be any word
    names_gate = bool(patterns) and contains_any(content, _GATE_NAMES)
    return names_gate and any(re.search(pattern, content) for pattern in patterns)


def _is_deployed(objects: Index) -> bool:
    """A dump already has the outcome of what its Jobs ran."""
    return not any(document.stored or is_test_definition(document) for document in islice(objects.find(None), 1))
