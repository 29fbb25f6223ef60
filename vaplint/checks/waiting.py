"""How long webhooks whose backends hang can hold one request."""

from collections.abc import Iterator, Sequence

from vaplint.model.gates import Webhook


def too_slow(called: Sequence[Webhook], deadline: int) -> Iterator[list[Webhook]]:
    """Yields each webhook that uses up the deadline alone, and then those that do so together."""
    yield from ([webhook] for webhook in called if webhook.timeout >= deadline)
    quick = [webhook for webhook in called if webhook.timeout < deadline]
    mutating = [webhook for webhook in quick if webhook.mutating]
    spent = waited(mutating)
    if spent >= deadline:
        yield mutating
    elif validating := [w for w in quick if not w.mutating and spent + w.timeout >= deadline]:
        yield mutating + validating


def waited(webhooks: Sequence[Webhook]) -> int:
    """Returns the seconds. Mutating webhooks are called in turn, and validating ones side by side."""
    in_turn = {(w.configuration, w.part_of or w.name): w.timeout for w in webhooks if w.mutating}
    return sum(in_turn.values()) + max((w.timeout for w in webhooks if not w.mutating), default=0)
