"""What `ingest --watch` has sent, kept on disk so that a restart sends nothing again."""

from collections.abc import Collection
from pathlib import Path
from uuid import UUID


class SentFiles:
    """One line for each file that got in: its SHA-256, the `--entity` it was sent with, and its company.

    A line counts only while its company exists, so one state file serves any number of installations.
    Losing a line is harmless: the API then refuses the file as known.
    """

    def __init__(self, file: Path, inn: str | None) -> None:
        """Raises OSError if the file cannot be kept."""
        self._file, self._sent_to = file, inn.strip() if inn else "header"
        self._owners: dict[str, set[str]] = {}
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
        for line in file.read_text(encoding="ascii", errors="replace").splitlines():
            match line.split():
                case [sha256, self._sent_to, owner]:
                    self._owners.setdefault(sha256, set()).add(owner)

    def has(self, sha256: str, companies: Collection[UUID]) -> bool:
        return not self._owners.get(sha256, set()).isdisjoint(map(str, companies))

    def add(self, sha256: str, company: UUID) -> None:
        self._owners.setdefault(sha256, set()).add(str(company))
        with self._file.open("a", encoding="ascii") as lines:
            # The line break comes first, in case a power cut left the last line unfinished.
            lines.write(f"\n{sha256} {self._sent_to} {company}")
