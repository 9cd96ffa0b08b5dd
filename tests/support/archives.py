"""Zip archives as Russian Windows writes them."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


class _Cp866Info(ZipInfo):
    def _encodeFilenameFlags(self):
        return self.filename.encode("cp866"), self.flag_bits


def zipped(files, *, cp866=True, method=ZIP_DEFLATED, days=None):
    """`files` maps a path to its bytes, and `days` a path to the day of April on which it was saved."""
    content = BytesIO()
    with ZipFile(content, "w") as archive:
        for path, data in files.items():
            info = (_Cp866Info if cp866 else ZipInfo)(path, (2026, 4, (days or {}).get(path, 1), 9, 0, 0))
            archive.writestr(info, data, method)
    return content.getvalue()
