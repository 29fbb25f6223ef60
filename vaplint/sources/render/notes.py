"""What the report says about a download."""

from vaplint.model.documents import Place
from vaplint.model.locations import Unread
from vaplint.sources.render.downloads import Download

NETWORK_ADVICE = "pass --allow-network"


def pull_failure(found: Download, subject: str, place: Place) -> tuple[Unread, ...]:
    if not found.failure:
        return ()
    outcome = "was not pulled again, so an earlier download was used" if found.path else "was not pulled"
    advice = "check its address, its version and your credentials"
    return (Unread(place.locate(), f"{subject} {outcome}: {found.failure}", advice=advice),)


def resolution(found: Download, subject: str, asked: str) -> tuple[str, ...]:
    if not found.resolved:
        return ()
    version = f"commit {found.resolved[:12]}" if found.root.endswith(found.resolved) else f"version {found.resolved}"
    written = f"to which {asked} resolved" if asked else "which was the newest"
    return (f"{subject} is taken at {version}, {written} when it was pulled",)
