"""The arguments that a helmfile's `helmDefaults` add to helm's command line for every release."""

import re
from collections.abc import Iterator

from vaplint.model.documents import Place, items_at, text_at
from vaplint.sources.deployers.helmfile_actions import UNKNOWN, is_unknown
from vaplint.sources.deployers.helmfile_state import State
from vaplint.sources.values import Values, settings_in

_GIVES_VALUES = re.compile(r"(?<!\S)(--set[\w-]*|--values|-f)[= ]+(\S+)")
_WITH_ITS_VALUE = re.compile(r"(?<!\S)-[\w-]+(?:=\S*| +[^\s-]\S*)")


def arguments_of(state: State) -> list[Place]:
    """Returns the lists of arguments that helm gets when it installs. A later part of the helmfile replaces a list."""
    defaults = state.fields.get("helmDefaults", [])
    written = ([place.at(key) for place in defaults if _line(place.at(key))] for key in ("args", "syncArgs"))
    return [places[-1] for places in written if places]


def settings_of(arguments: Place) -> Iterator[tuple[str, str, str]]:
    """Yields the flag, the path and the text of each setting that can be read."""
    for flag, given in _GIVES_VALUES.findall(_line(arguments)):
        if _is_read(flag, given):
            yield from ((flag, *setting) for setting in settings_in(given))


def add_unknown(values: Values, arguments: Place) -> None:
    """Adds the other arguments that give values, or may."""
    for flag, given in _GIVES_VALUES.findall(_line(arguments)):
        if not _is_read(flag, given):
            values.unknown(arguments, f"the argument {flag}")
    if UNKNOWN in _WITH_ITS_VALUE.sub("", _line(arguments)):
        values.unknown(arguments, "these arguments")


def names_post_renderer(arguments: Place) -> bool:
    return "--post-renderer" in _line(arguments)


def _is_read(flag: str, given: str) -> bool:
    return flag in ("--set", "--set-string") and not is_unknown(given)


def _line(arguments: Place) -> str:
    """helmfile joins the items, and splits the result at each space."""
    return " ".join(map(text_at, items_at(arguments)))
