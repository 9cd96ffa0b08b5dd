"""Account codes."""

from functools import lru_cache


@lru_cache(maxsize=4096)
def normalize_account_code(raw: str | None) -> str | None:
    """Pad the first two numeric segments to two digits: `60.1` is `60.01`, and `76.07.1` stays."""
    if raw is None or not raw.strip():
        return None
    segments = raw.strip().split(".")
    padded = [segment.zfill(2) if _is_number(segment) else segment for segment in segments[:2]]
    return ".".join(padded + segments[2:])


def account_root(code: str | None) -> str | None:
    """The first segment of a normalised code, or None if it is not numeric (`МЦ.04`)."""
    root = (code or "").partition(".")[0]
    return root if _is_number(root) else None


def _is_number(segment: str) -> bool:
    return segment.isascii() and segment.isdigit()
