"""The headers of a file that the browser should save."""

import re
from urllib.parse import quote


def attachment(name: str) -> dict[str, str]:
    """RFC 6266: the real name, after a plain one for clients that know no better."""
    name = re.sub(r'[\x00-\x1f\x7f"*/:<>?\\|]', "_", name)
    plain = re.sub(r"[^A-Za-z0-9. -]+", "_", name)
    return {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    }
