"""Lists the scripts, programs and settings that write, close or name a gate, where vaplint does not follow them."""

from collections.abc import Container, Iterator, Sequence
from itertools import islice

from vaplint.model.locations import Unread
from vaplint.parse.clues import contains, contains_any, looks_like_manifest
from vaplint.settings.data import read_rules
from vaplint.sources.layout import is_in_fixture, is_other_code, is_program_or_template
from vaplint.sources.setup import Setup
from vaplint.sources.walk import Listing

_POLICY_KEY = b"ailurePolicy"  # as in `failurePolicy` and `validatingWebhookFailurePolicy`
_INSTALLER_WORDS = read_rules("layout")["installer_words"]


def loose_gates(
    scripts: Sequence[str], listing: Listing, used: Container[str], listed: Container[str], setup: Setup
) -> Iterator[Unread]:
    """`used` has the files that a deployer reads. `listed` has those that are already not read, as they are shown."""
    files = setup.files

    def is_wanted(path: str) -> bool:
        return files.show(path) not in listed and not is_in_fixture(path, listing.root)

    for path in filter(is_wanted, dict.fromkeys((*scripts, *_settings_and_programs(listing, used, setup)))):
        from vaplint.sources.gate_signs import signs_in

        yield from islice(signs_in(path, setup), 1)
    # An installer's configuration may have documents that are, or look like, objects.
    for path in (*scripts, *listing.manifests):
        if is_for_installer(files.as_utf8(path)) and path not in used and is_wanted(path):
            from vaplint.sources.gate_signs import installed_by

            yield from islice(installed_by(path, setup), 1)


def _settings_and_programs(listing: Listing, used: Container[str], setup: Setup) -> Iterator[str]:
    files = setup.files
    # A key in a JSON file is usually a schema's.
    texts = (path for path in listing.manifests if _may_have_sign(files.as_utf8(path)) and not path.endswith(".json"))
    # A YAML file that shows a whole gate is accounted for by that gate.
    unused = (path for path in texts if path not in used and not setup.shows_gate(path))
    yield from (path for path in unused if not files.index(path).has_objects())
    programs = (path for path in listing.others if is_program_or_template(path) and path not in used)
    yield from (path for path in programs if _may_have_sign(files.as_utf8(path)))
    # No other search looks for a whole gate in this code.
    code = (path for path in listing.others if is_other_code(path) and path not in used)
    yield from (path for path in code if _may_have_sign(text := files.as_utf8(path)) or contains(text, b"apiVersion:"))


def _may_have_sign(content: bytes) -> bool:
    return contains(content, _POLICY_KEY) or (not looks_like_manifest(content) and contains(content, b"hart"))


def is_for_installer(content: bytes) -> bool:
    return contains(content, b"://") and contains_any(content, _INSTALLER_WORDS)
