"""botocore's descriptions of AWS, less what we never use. Whole, they hold 8 MB more in every process."""

import gzip
import json
from pathlib import Path
from typing import Any

from aiobotocore.session import AioSession
from botocore.loaders import JSONFileLoader

# S3, and those that the credential chain may ask.
_SERVICES = ("s3", "sts", "oidc", "portal.sso")


class _LeanFiles(JSONFileLoader):
    def load_file(self, file_path: str) -> Any:
        if (plain := Path(f"{file_path}.json")).is_file():
            return json.loads(plain.read_bytes(), object_hook=_lean)
        if (packed := Path(f"{file_path}.json.gz")).is_file():
            return json.loads(gzip.decompress(packed.read_bytes()), object_hook=_lean)
        return None


def _lean(described: dict[str, Any]) -> dict[str, Any]:
    if "documentation" in described:
        described["documentation"] = ""
    if "partition" in described and "services" in described:
        described["services"] = {
            name: own for name, own in described["services"].items() if name in _SERVICES
        }
    return described


def lean_session() -> AioSession:
    session = AioSession()
    session.get_component("data_loader").file_loader = _LeanFiles()
    return session
