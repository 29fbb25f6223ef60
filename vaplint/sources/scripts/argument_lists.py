"""Finds a command that is written as a list of arguments, as in a container, a hook or a build step."""

import re
from functools import cache

from vaplint.sources.scripts.comments import without_comments

# The verb tells the program, since a container's image may be all that names it.
_PROGRAM_OF_VERB = {"install": "helm", "upgrade": "helm", "apply": "kubectl", "create": "kubectl", "patch": "kubectl"}
_AFTER_COMMA = r""",(?:\s|#.*)*+(?:f?"(?:[^"\\\n]|\\.)*"|f?'[^'\n]*'|[^\s,\]]+)"""
# Each line is an item of a block list or a comment, or goes on with a quoted or JSON item.
_ON_NEXT_LINES = r"""(?:[ \t]*(?:#.*)?\n){1,50}+[ \t]*- .*(?:\n\s*+[-#"'{\[].*)*"""
# Any other comma may be a part of an argument, as in `--set a=1,b=2`. Python's strings may start with `f`.
_SEPARATOR = re.compile(r"""["']?(?:,(?=[\s"'])|\n[ \t]*- )\s*(?:f?["'])?""")
# After a string, an item of code without quotes is a variable or a call. It is spelled as in a formatted string.
_EXPRESSION = re.compile(r"""(?<=["'],)\s*+(?![^\s,\]]*(?:/|\.ya?ml\b))([A-Za-z_][\w.]*+)(?!["'-])(?:\([^()\n]*\))?""")
# These two rule most files out before they are decoded.
_BEFORE_ITEM = rb"""["']?\s*(?:#|,\s*|\n\s*- +)"""
_BEFORE_OPTION = rb"""["']?\s*(?:#|(?:,\s*|\n\s*- +)["']?[-#])"""  # `create` is also a verb of most roles


@cache  # a run with no script is spared the compiling
def list_patterns() -> list[re.Pattern[str]]:
    """There is one for each verb, since a pattern that starts with one word is many times as quick to search for."""
    return [
        re.compile(
            rf"""({verb})(?<![\w./-]{verb})(?:["']?(?:[ \t]*{_AFTER_COMMA})++"""
            rf"""|(?:(?<=- {verb})|(?<=- ["']{verb})["']){_ON_NEXT_LINES})"""
        )
        for verb in _PROGRAM_OF_VERB
    ]


def may_list_install(content: bytes) -> bool:
    return any(re.search(verb + _BEFORE_ITEM, content) for verb in (b"install", b"upgrade"))


def may_list_apply(content: bytes) -> bool:
    return any(re.search(verb + _BEFORE_OPTION, content) for verb in (b"apply", b"create"))


def as_command(match: re.Match[str]) -> tuple[str, str]:
    """Returns the program, and the line that a shell would take."""
    verb = match[1]
    items = _EXPRESSION.sub(r" {\1}", without_comments(match[0].removeprefix(verb)))
    arguments = _SEPARATOR.sub(" ", items)
    if verb == "create" and "--helm-" in arguments:
        return "argocd", f"argocd app create {arguments}"
    is_release = verb == "create" and re.match(r"\W*(?:helmrelease|hr)\s", arguments)
    program = "flux" if is_release else _PROGRAM_OF_VERB[verb]
    return program, f"{program} {verb} {arguments}"
