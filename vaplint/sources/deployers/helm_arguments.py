"""Reads the arguments of `helm template` that decide what a chart makes."""

import shlex
from argparse import ArgumentError, ArgumentParser
from functools import cache

from vaplint.model.matching import has_placeholder
from vaplint.model.records import record
from vaplint.sources.values import SETTING_FLAGS, settings_in


@record(kw_only=True)
class HelmArguments:
    files: tuple[str, ...] = ()
    settings: tuple[tuple[str, str, str], ...] = ()  # each has its flag, its path and its text
    release: str = ""
    namespace: str = ""
    is_complete: bool = True  # False if there may be further arguments


def helm_arguments(line: str) -> HelmArguments:
    try:
        known, others = _parser().parse_known_args(shlex.split(line))
    except (ArgumentError, ValueError):
        return HelmArguments(is_complete=False)
    given = [(flag, settings_in(argument)) for flag in SETTING_FLAGS for argument in vars(known)[flag]]
    has_variable = any(has_placeholder(word) for word in others if not word.startswith("-"))
    return HelmArguments(
        files=tuple(name for argument in known.values for name in argument.split(",")),
        settings=tuple((flag, *setting) for flag, settings in given for setting in settings),
        release=known.name_template,
        namespace=known.namespace,
        is_complete=not has_variable and all(settings for _, settings in given),
    )


@cache
def _parser() -> ArgumentParser:
    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("-f", "--values", action="append", default=[])
    parser.add_argument("-n", "--namespace", default="")
    parser.add_argument("--name-template", default="")
    parser.add_argument("--kube-version", "-a", "--api-versions")  # a variable after one of these gives no values
    for flag in SETTING_FLAGS:
        parser.add_argument(flag, dest=flag, action="append", default=[])
    return parser
