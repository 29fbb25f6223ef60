"""Wording shared by messages, and what makes the user's text safe to print."""

from collections.abc import Collection, Iterable, Sequence


def printable(text: str) -> str:
    """`text` on one line, with control, format and surrogate characters spelt out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode("ascii") for c in text)


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count} {singular if count == 1 else plural or singular + 's'}"


def listed(words: Iterable[str], limit: int = 4, conjunction: str = "and") -> str:
    """`a, b and c`, without repeats; past `limit`, the rest are counted."""
    unique = list(dict.fromkeys(words))
    if len(unique) > limit:
        unique[limit - 1 :] = [f"{len(unique) - limit + 1} more"]
    return f" {conjunction} ".join(filter(None, (", ".join(unique[:-1]), *unique[-1:])))


def dotted(keys: Sequence[str | int]) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")


def nearest(word: str, known: Collection[str], cutoff: float = 0.6) -> str | None:
    from difflib import get_close_matches

    by_lowercase = {name.lower(): name for name in known}
    close = get_close_matches(word.lower()[:100], by_lowercase, 1, cutoff)
    return by_lowercase[close[0]] if close else None


def suggestion(word: str, known: Collection[str]) -> str:
    close = nearest(word, known)
    return f"; did you mean {close!r}?" if close else f"; expected one of {', '.join(known)}"
