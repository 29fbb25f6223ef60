"""Reads the options and the arguments of one command in a script."""

import re
from collections.abc import Sequence
from itertools import pairwise

from vaplint.sources.scripts.comments import without_comments
from vaplint.sources.scripts.text import Command
from vaplint.sources.scripts.words import words_in

# An option that depends on a variable, as in `${CHECK:+--dry-run}` or `--dry-run=$MODE`, may be off.
DRY_RUN = re.compile(r"""--(?<!\+--)(?<!\+["' ]--)(?:dry|diff)-run(?!=["']?(?:none|false|[${]))""")
APPLYING_VERBS = ("apply", "create", "replace")
KUSTOMIZE_OPTIONS, VALUES_OPTIONS = ("-k", "--kustomize"), ("-f", "--values")
_APPLIES = re.compile(rf"\s(?:{'|'.join(APPLYING_VERBS)})(?!\S)")
_FILE_OPTIONS = ("-f", "-Rf", "--filename", "--file")
_SUBSTITUTION = re.compile(r"<\([^()]*\)")
OUTPUT = re.compile(
    r"(?:\s-o[\s=]|\s--output(?:-dir)?[\s=]|\btee(?:\s+-a)?\s|(?<!2)>>?)\s*((?:\{\{[^{}\n]*\}\}|[^\s|;])+)"
)
# The options of helm, kustomize and kubectl that take no value. The word after any other is no argument.
_SWITCH = re.compile(
    r"-[iguR]|--(?:prune|recursive|validate|overwrite|record|save-config|warnings-as-errors"
    r"|install|atomic|debug|devel|replace|verify|create-namespace|cleanup-on-fail|dependency-update"
    r"|generate-name|take-ownership|rollback-on-failure|(?:wait|force|reuse|reset|no|skip|include|enable|disable"
    r"|insecure|server-side|hide)(?:-.*)?)"
)


def applies(text: str) -> bool:
    stages = _SUBSTITUTION.sub("", text).split("|")
    return any(_APPLIES.search(stage) and not DRY_RUN.search(stage) for stage in stages)


def own_words(command: Command) -> list[str]:
    """Returns the words up to the first pipe, without the file that the output goes to."""
    return words_in(OUTPUT.sub(" ", without_comments(command.text.partition("|")[0])))


def values_of(words: Sequence[str], *options: str) -> list[str]:
    values = [word for option, word in pairwise(words) if option in options]
    values += (value for option, _, value in (word.partition("=") for word in words) if option in options and value)
    values += (word[2:] for word in words if word[:2] in options and word[2:3] not in "=")  # as in `-fpolicy.yaml`
    return [item for value in values for item in value.split(",")]


def files_of(words: Sequence[str]) -> list[str]:
    """Returns the files and folders that a command which applies is given."""
    return values_of(words, *_FILE_OPTIONS)


def named_paths(words: Sequence[str]) -> list[str]:
    """Returns those, and the kustomizations that it is given."""
    return values_of(words, *_FILE_OPTIONS, *KUSTOMIZE_OPTIONS)


def with_joined_options(words: Sequence[str]) -> list[str]:
    """Adds a word such as `-f=a.yaml` for each option with a path, since the values of a variable have no order."""
    options = (*_FILE_OPTIONS, *KUSTOMIZE_OPTIONS, *VALUES_OPTIONS)
    return [*words, *(f"{option}={value}" for option, value in pairwise(words) if option in options)]


def arguments_after(words: Sequence[str], verbs: Sequence[str]) -> list[str]:
    """Returns the words after the verb that are neither an option nor its value."""
    start = next((position for position, word in enumerate(words) if word in verbs), len(words))

    def takes_value(word: str) -> bool:
        return word.startswith("-") and "=" not in word and not _SWITCH.fullmatch(word)

    return [word for before, word in pairwise(words[start:]) if not word.startswith("-") and not takes_value(before)]
