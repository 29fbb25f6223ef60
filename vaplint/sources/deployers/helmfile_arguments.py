"""The arguments that a helmfile's `helmDefaults` add to helm's command line for every release."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from vaplint.model.documents import Place, items_at, text_at
from vaplint.sources.deployers.helmfile_actions import UNKNOWN, is_unknown
from vaplint.sources.deployers.helmfile_state import State
from vaplint.sources.values import SETTING_FLAGS, Values, settings_in

# A flag of helm, and a function that adds to the values what the flag gives.
Giver = tuple[str, Callable[[], None]]

# The name of a file may follow -f without a space.
_GIVES_VALUES = re.compile(r"(?<!\S)((?:--set[\w-]*|--values)(?=[= ])|-f)[= ]*(\S+)")
_RANKS = {"-f": -1, "--values": -1} | {flag: rank for rank, flag in enumerate(SETTING_FLAGS)}
_WITH_ITS_VALUE = re.compile(r"(?<!\S)-[\w-]+(?:=\S*| +[^\s-]\S*)")


def arguments_of(state: State) -> list[Place]:
    """Returns the lists of arguments that helm gets when it installs. A later part of the helmfile replaces a list."""
    defaults = state.fields.get("helmDefaults", [])
    written = ([place.at(key) for place in defaults if _line(place.at(key))] for key in ("args", "syncArgs"))
    return [places[-1] for places in written if places]


def givers_in(arguments: Place, values: Values) -> Iterator[Giver]:
    """Yields a giver for each argument that gives values, or may."""
    for flag, given in _GIVES_VALUES.findall(_line(arguments)):
        if flag in ("--set", "--set-string") and not is_unknown(given):
            for name, text in settings_in(given):
                yield flag, partial(values.setting, arguments, name, text, as_string=flag == "--set-string")
        else:
            yield flag, partial(values.unknown, arguments, f"the argument {flag}")
    if UNKNOWN in _WITH_ITS_VALUE.sub("", _line(arguments)):
        yield UNKNOWN, partial(values.unknown, arguments, "these arguments")


def give_in_order(givers: Iterable[Giver]) -> None:
    """Adds values as helm does: files first, then settings by their flag. A flag that is not known may win over all."""
    for _, give in sorted(givers, key=lambda giver: _RANKS.get(giver[0], len(SETTING_FLAGS))):
        give()


def names_post_renderer(arguments: Place) -> bool:
    return "--post-renderer" in _line(arguments)


def _line(arguments: Place) -> str:
    """helmfile joins the items, and splits the result at each space."""
    return " ".join(map(text_at, items_at(arguments)))
