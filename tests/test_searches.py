"""Each quick search gives the answer of the plain one."""

import os

from hypothesis import given
from hypothesis import strategies as st

from vaplint.parse.clues import Clues
from vaplint.sources.files import Files
from vaplint.sources.render.chart_emits import emits_of

WORDS = st.lists(st.sampled_from(["Policy", "Admission", "Binding", "Cluster", "x"]), min_size=1, max_size=3).map(
    "".join
)


@given(st.sets(WORDS, min_size=1, max_size=8), st.lists(WORDS, max_size=12), st.integers(0, 90), st.integers(0, 90))
def test_clues_occur_where_one_of_their_strings_does(strings, words, start, length):
    text = " ".join(words)
    start, end = min(start, len(text)), min(start + length, len(text))
    assert Clues(strings).occur_in(text.encode(), start, end) == any(string in text[start:end] for string in strings)


def test_a_chart_may_put_out_each_group_that_its_text_names():
    text = b'apps/v1 "kyverno.io/v2beta1"\napiVersion: a-1.example.com/v1\nUpper.io/v1 docs/values\n'
    assert emits_of(text).groups == {"", "apps", "kyverno.io", "a-1.example.com"}


def test_a_path_is_resolved_as_the_system_resolves_it(tmp_path):
    (tmp_path / "real" / "inner").mkdir(parents=True)
    (tmp_path / "link").symlink_to("real/inner")
    (tmp_path / "real" / "file").symlink_to("../elsewhere")
    files = Files()
    for name in ("link", "link/", "link/..", "link/../file", "link/./new", "real/file", "missing/../link"):
        assert files.real(f"{tmp_path}/{name}") == os.path.realpath(f"{tmp_path}/{name}")


def test_listing_a_folder_changes_no_resolved_path(tmp_path):
    (tmp_path / "real" / "inner").mkdir(parents=True)
    (tmp_path / "link").symlink_to("real")
    (tmp_path / "real" / "file").symlink_to("inner")
    files = Files()
    for folder in (tmp_path, tmp_path / "real", tmp_path / "link"):
        entries = list(os.scandir(folder))
        files.note_listing(str(folder), entries)
        assert [files.real(entry.path) for entry in entries] == [os.path.realpath(entry) for entry in entries]
