"""A word that spells a boolean is found in each layout that YAML allows."""

import pytest

from vaplint.parse import load_mappings, only_mapping
from vaplint.parse.words import with_words_as_text


@pytest.mark.parametrize(
    "text",
    [
        *(f"own: yes{end}other: true{end}" for end in ("\n", "\r\n", "\r", "\x85", "\u2028", " # why\r")),
        "other: true\nown: yes",
        '{"own":yes, other: true}',
        "own: &switch yes\nother: true\n",
    ],
)
def test_a_word_stays_text_and_a_boolean_does_not(text):
    document = only_mapping(load_mappings("a.yaml", text.encode()))
    assert document.data == {"own": True, "other": True}
    assert with_words_as_text(document).data == {"own": "yes", "other": True}
