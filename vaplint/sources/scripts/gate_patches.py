"""Tells the patches that may make a gate deny more from those that cannot, such as the usual one for a caBundle."""

import re
from collections.abc import Callable, Iterator

from vaplint.model.locations import Unread
from vaplint.sources.deployers.deployer import UNFOLLOWED_ADVICE
from vaplint.sources.scripts.text import Command, ScriptText

# These patterns are compiled on first use, since few repositories patch a gate.
_GATE = r"(?:webhookconfiguration|admissionpolic)"
_PATCHES = rf"(?is)^(?>.*?\spatch\s).*{_GATE}"
# The kind may be in a variable or come through xargs, or be that of an engine's policy.
_PLACE_IN_GATE = r"""/webhooks/[\d$"'-]|["']webhooks[\\"']+:\s*\[|/failurePolicy"""
_APPLIES_AGAIN = rf"(?is)^(?>[^|]*?\sget\s)(?>[^|]*?{_GATE}.*?\|).*\s(?:apply|replace)\s"
_MAY_FAIL_CLOSED = r"(?i)failurePolicy(?![^\w}]*(?:value\W*)?Ignore)"
# The setting may be in any syntax, such as that of --set, sed or yq.
_CLOSES = r"""ailurePolicy[\\"' ]*[:=][\\"' ]*Fail\b"""
_DECIDING_FIELD = (
    r"(?:namespace|object)Selector|match(?:Conditions|Constraints|Resources)|param(?:Kind|Ref)|policyName"
    # A role has the key `rules` too, but no `operations`.
    r"""|rules(?<=[\d\]][/.]rules)|operations(?=[\\"']*:)|clientConfig(?!\W*caBundle)"""
    r"""|validationActions(?![^\w}]*(?:value\W*)?(?:(?:Warn|Audit)[\\"',\s]*)+\])"""
)
# A Constraint is of any kind, so this field alone tells that a patch is for one.
_ENFORCES = r"enforcementAction(?![^\w}]*(?:value\W*)?(?:dryrun|warn))"
_USUAL_FIELD = r"caBundle|timeoutSeconds|failurePolicy"
_OPTION = r"(?:\s-p|--patch)[=\s\\]*+"
_QUOTED_PATCH = rf"""(?s){_OPTION}((?:'[^']*'|"(?:[^"\\]|\\.)*+"|\$\w+)+)"""
# The patch is in a file, a variable, the output of a command, a block of YAML or a template's value.
_KEPT_ELSEWHERE = rf"""--patch-file|{_OPTION}["']*(?:\$(?!')|[`|>]|\{{\{{)"""
_LONGEST_PATCH = 4000


def patches_gate(command: Command) -> bool:
    return "patch" in command.text and re.search(_PATCHES, command.text) is not None


def may_fail_closed(text: str) -> bool:
    return re.search(_MAY_FAIL_CLOSED, text) is not None


def closing_settings(script: ScriptText) -> Iterator[Unread]:
    for _, location in script.search(re.compile(_CLOSES)):
        reason = "it sets a failurePolicy to Fail, and vaplint does not see what applies it"
        yield Unread(location, reason, advice=UNFOLLOWED_ADVICE)


def gate_patches(script: ScriptText, names_file: Callable[[str], bool]) -> Iterator[Unread]:
    """`names_file` says whether a command names a file of the repository."""
    patches = [own for own in script.commands if _changes_gate(script, own)]
    if not patches:
        return
    closing = next(closing_settings(script), None)
    shows_only_harmless = re.search(_USUAL_FIELD, script.text) and not _deciding_field(script.text)
    for command in patches:
        field = _deciding_field(f"{command.text} {_quoted_patch(script, command)}")
        is_hidden = re.search(_KEPT_ELSEWHERE, command.text) and (not shows_only_harmless or names_file(command.text))
        if not field and not is_hidden:
            continue
        # Stored baselines know the script by its setting, unless that is on the patch's first line.
        if closing and field in ("", "failurePolicy") and not (patches_gate(command) and may_fail_closed(command.text)):
            yield closing
        else:
            change = f"a gate's {field}" if field else "a gate, and vaplint does not see how"
            yield Unread(command.location, f"this command patches {change}", advice=UNFOLLOWED_ADVICE)


def _changes_gate(script: ScriptText, command: Command) -> bool:
    """A command may also get a gate and apply it again, with sed or jq between the two."""
    if " patch " in command.text and re.search(f"{_PLACE_IN_GATE}|{_ENFORCES}", _quoted_patch(script, command)):
        return True
    return patches_gate(command) or ("|" in command.text and re.search(_APPLIES_AGAIN, command.text) is not None)


def _deciding_field(text: str) -> str:
    if may_fail_closed(text):
        return "failurePolicy"
    match = re.search(f"{_DECIDING_FIELD}|{_ENFORCES}", text)
    return match[0] if match else ""


def _quoted_patch(script: ScriptText, command: Command) -> str:
    """Between quotes, a patch may go on for many lines after what is taken for the command."""
    match = re.search(_QUOTED_PATCH, script.text[command.start : command.start + len(command.text) + _LONGEST_PATCH])
    return match[1] if match and match.start() < len(command.text) else ""
