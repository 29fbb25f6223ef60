"""Every Unicode encoding is read, and `fix --write` keeps it."""

from pathlib import Path

import pytest

import vaplint
from tests.support import binding, cli, policy, text_of
from vaplint.parse import open_source

TEXT = "# größe\n" + text_of(policy(), binding())


@pytest.mark.parametrize("bom", ["", "\ufeff"], ids=["bare", "BOM"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_file_is_read_and_fixed_in_its_own_encoding(encoding, bom):
    Path("plain.yaml").write_bytes(TEXT.encode())
    Path("other.yaml").write_bytes((bom + TEXT).encode(encoding))
    assert [(f.gate.name, f.location.line) for f in vaplint.check("other.yaml").findings] == [("guard", 10)]
    for name in ("plain.yaml", "other.yaml"):
        cli("fix", "--write", name)
    fixed = Path("plain.yaml").read_bytes().decode()
    assert fixed != TEXT
    assert Path("other.yaml").read_bytes() == (bom + fixed).encode(encoding)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"\0GITCRYPT\0abcdef", "it is a binary file"),
        (b"\0GITCRYPT\0abcde", "it is a binary file"),
        (TEXT.encode("utf-16")[:-1], "not valid UTF-16 text"),
    ],
    ids=["even length", "odd length", "cut short"],
)
def test_what_is_not_text_is_listed(content, reason):
    assert [fault.reason for fault in open_source("f", content).file_faults] == [reason]
