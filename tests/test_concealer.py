"""A word of a Secret is kept only if a public text has that whole word."""

import pytest

from vaplint.sources.secrets import Concealer


@pytest.mark.parametrize(
    "text", [b"a: zqword\n", b"x/zqword_y", "x\u00a0zqword\u2028".encode(), b"\xffzqword\xc3", b"x\x00zqword\x0b"]
)
def test_a_public_word_is_kept_whatever_surrounds_it(text):
    assert Concealer(lambda: [text]).text("zqword") == "zqword"


@pytest.mark.parametrize("texts", [[b"zqwords"], ["\u00e9zqword".encode()], [b"zq", b"word"], [b"zq\nword"]])
def test_a_word_that_is_only_part_of_one_or_spans_two_is_replaced(texts):
    assert Concealer(lambda: texts).text("zqword").startswith("redacted")
