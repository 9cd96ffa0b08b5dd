"""Zip archives of reports. Nothing is ever written under a member's own name."""

import math
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from domain.kernel.errors import Refused
from domain.kernel.findings import Wording

MAX_MEMBERS = 500
MAX_UNPACKED_BYTES = 1024**3

TOO_MANY = Wording(
    "LIMIT_EXCEEDED",
    "The archive holds more than {limit} files. Send it in parts.",
    "В архиве больше {limit} файлов. Отправьте его частями.",
)
TOO_BIG = Wording(
    "LIMIT_EXCEEDED",
    "The archive unpacks to more than {limit} MiB. Send it in parts.",
    "В распакованном виде архив больше {limit} МиБ. Отправьте его частями.",
)
EMPTY = Wording("ARCHIVE_EMPTY", "The archive holds no files.", "В архиве нет файлов.")
DAMAGED = Wording(
    "ARCHIVE_DAMAGED",
    "This is not a whole zip archive. Ask for it again.",
    "Это не целый архив zip. Запросите его заново.",
)
MEMBER_DAMAGED = Wording(
    "ARCHIVE_DAMAGED",
    "This file of the archive is damaged. Ask for it again.",
    "Этот файл в архиве повреждён. Запросите его заново.",
)
ENCRYPTED = Wording(
    "ARCHIVE_ENCRYPTED",
    "The file is protected with a password. Unpack the archive, and send its files.",
    "Файл защищён паролем. Распакуйте архив и отправьте сами файлы.",
)
OTHER_METHOD = Wording(
    "UNSUPPORTED_FILE",
    "The file is packed with a method other than Deflate. Unpack the archive, and send its files.",
    "Файл сжат не методом Deflate. Распакуйте архив и отправьте сами файлы.",
)
NESTED = Wording(
    "UNSUPPORTED_FILE",
    "An archive inside an archive is not opened. Send it by itself.",
    "Архив внутри архива не открывается. Отправьте его отдельно.",
)

_LITTER = (".", "~$", "Thumbs.db", "desktop.ini", "__MACOSX")
_DAMAGE = (BadZipFile, EOFError, NotImplementedError, OSError, ValueError, zlib.error)
_IN_MEMORY_BYTES = 1024**2
# Room for MAX_MEMBERS long paths, with their folders and litter. Unpacking never reads more at once.
_MAX_INDEX_BYTES = 1024**2
_MARKED_UTF8 = 0x800


def is_archive(name: str) -> bool:
    """By its name, because a workbook is a zip file too."""
    return name.strip().lower().endswith(".zip")


def is_litter(path_parts: Iterable[str]) -> bool:
    """Hidden files, Office's lock files, and what file managers leave behind."""
    return any(part.startswith(_LITTER) and part != ".." for part in path_parts)


@dataclass(frozen=True)
class ArchiveMember:
    _archive: ZipFile
    _info: ZipInfo

    @property
    def path(self) -> str:
        return self._info.filename.replace("\\", "/")

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def size(self) -> int:
        """As the archive declares it. No more than that is ever unpacked."""
        return self._info.file_size

    @contextmanager
    def unpacked(self) -> Iterator[IO[bytes]]:
        """The whole member, checked against its checksum. Blocks; raises Refused."""
        if self._info.flag_bits & 1:
            raise Refused(ENCRYPTED())
        # zipfile puts no bound on what one block of the other methods unpacks to.
        if self._info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Refused(OTHER_METHOD())
        if is_archive(self.name):
            raise Refused(NESTED())
        with SpooledTemporaryFile(_IN_MEMORY_BYTES) as content:
            try:
                with self._archive.open(self._info) as packed:
                    shutil.copyfileobj(packed, content)
            except _DAMAGE:
                raise Refused(MEMBER_DAMAGED()) from None
            content.seek(0)
            yield content


def members(content: IO[bytes]) -> list[ArchiveMember]:
    """The archive's files, oldest first, so that of two versions of a report the later one ends current.

    They can be unpacked while `content` is open. Raises Refused for the archive as a whole.
    """
    try:
        archive = ZipFile(cast(IO[bytes], _ShortReads(content)), metadata_encoding="cp866")
    except _DAMAGE:
        raise Refused(DAMAGED()) from None
    _decode_names(archive.infolist())
    listed = (ArchiveMember(archive, info) for info in sorted(archive.infolist(), key=_age))
    files = [
        member
        for member in listed
        if not member.path.endswith("/") and not is_litter(PurePosixPath(member.path).parts)
    ]
    if not files:
        raise Refused(EMPTY())
    if len(files) > MAX_MEMBERS:
        raise Refused(TOO_MANY(limit=MAX_MEMBERS))
    if sum(member.size for member in files) > MAX_UNPACKED_BYTES:
        raise Refused(TOO_BIG(limit=MAX_UNPACKED_BYTES // 1024**2))
    return files


class _ShortReads:
    """zipfile reads an archive's index at one go, and makes an object of each entry before we can count them."""

    def __init__(self, content: IO[bytes]) -> None:
        self._content = content
        self.seek, self.tell, self.seekable = content.seek, content.tell, content.seekable

    def read(self, size: int = -1) -> bytes:
        if size > _MAX_INDEX_BYTES:
            raise Refused(TOO_MANY(limit=MAX_MEMBERS))
        return self._content.read(size)


def _decode_names(entries: list[ZipInfo]) -> None:
    """Of names that are not marked as UTF-8, Russian Windows writes cp866, and macOS and Linux UTF-8 all the same."""
    # Here, since most processes never meet an archive.
    from charset_normalizer import from_bytes

    unmarked = [info for info in entries if not info.flag_bits & _MARKED_UTF8]
    names = "\n".join(info.filename for info in unmarked).encode("cp866")
    # Names are no prose, so however noisy they look, the better of the two is taken.
    best = from_bytes(names, cp_isolation=["utf_8", "cp866"], threshold=math.inf).best()
    if best and best.encoding == "utf_8":
        for info in unmarked:
            info.filename = info.filename.encode("cp866").decode()


def _age(info: ZipInfo) -> tuple[tuple[int, ...], str]:
    return info.date_time, info.filename
