"""The zip container of xlsx and ods."""

import io
import zipfile


def pack(parts: dict[str, str]) -> bytes:
    """Every part bears the same date, so equal parts give equal bytes. ODF wants `mimetype` uncompressed."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in parts.items():
            method = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), text, method, compresslevel=3)
    return packed.getvalue()
