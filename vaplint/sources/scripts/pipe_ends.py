"""Tells from the text of one pipe what it reads, what it runs and where its output goes."""

import re
from collections.abc import Iterable

from vaplint.sources.scripts.arguments import OUTPUT
from vaplint.sources.scripts.copies import copies_in
from vaplint.sources.scripts.pipes import Pipe
from vaplint.sources.scripts.shell_syntax import SHELL_WORD
from vaplint.sources.scripts.words import words_in

CAPTURE = re.compile(r"""\b(\w++)\+?=["']?(?:\$\(|`)""")
_PRINTED_SUBSTITUTION = re.compile(r"""(?:\becho|\bprintf +\S+|<<<) *"?\$\(""")
_MESSAGE = re.compile(r"\s*@?(?:echo|printf) (?:(?!\$\()[^|`<])*")
_READ_FILE = re.compile(rf"(?:\bcat |(?<!<)<(?![<(])) *({SHELL_WORD.pattern})")
_REDIRECT = re.compile(r"(?<![2>])>")
_NEXT_COMMAND = re.compile(r";|&&|(?<!\\)\n")


def inputs_of(pipe: Pipe) -> list[str]:
    """Returns the words that may name a file whose objects the pipe hands on."""
    if "--from-" in pipe.text or _MESSAGE.fullmatch(pipe.text):  # the first only packs a file into an object
        return []
    opened = _PRINTED_SUBSTITUTION.sub(" ", CAPTURE.sub(" ", pipe.text))
    destinations = {copy.destination for copy in copies_in(pipe.text)}
    return [word for word in words_in(re.sub(r"[|;]", " ", OUTPUT.sub(" ", opened))) if word not in destinations]


def files_read_by(pipe: Pipe) -> list[str]:
    """Returns those of the inputs that surely name a file."""
    read = [word for text in _READ_FILE.findall(pipe.text) for word in words_in(text)]
    inputs = inputs_of(pipe) if read else []
    return [word for word in read if word in inputs]


def outputs_of(pipe: Pipe) -> list[str]:
    return [*words_in(" ".join(OUTPUT.findall(pipe.text))), *(copy.written for copy in copies_in(pipe.text))]


def prints(pipe: Pipe) -> bool:
    return not _REDIRECT.search(pipe.text) and not CAPTURE.search(pipe.text)


def programs_in(stages: Iterable[str]) -> list[str]:
    """Returns the first word of each stage, or of each command of the substitution in it."""
    texts = (CAPTURE.sub(" ", stage.rpartition("<(")[2]).replace(")", " ") for stage in stages)
    return [word for text in texts for command in _NEXT_COMMAND.split(text) for word in command.split()[:1]]
