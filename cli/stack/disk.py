"""Free space in the data folder, and a reserve that lets Postgres go on when the rest is gone."""

import os
import shutil
from pathlib import Path

LOW_BYTES = 64 * 2**20
RESERVE_BYTES = 48 * 2**20
# Well above the two together, so that work that has just resumed does not pause again at once.
ENOUGH_BYTES = 160 * 2**20


class Disk:
    """The disk counts as full from `give_reserve_up` until `keep_reserve`. The API looks at the same file."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.reserve = folder.absolute() / "reserve"

    @property
    def free_bytes(self) -> int:
        return shutil.disk_usage(self.folder).free

    def has_room(self) -> bool:
        return self.free_bytes >= (LOW_BYTES if self.reserve.exists() else ENOUGH_BYTES)

    def keep_reserve(self) -> None:
        """Raises OSError. Random bytes, since a file system may compress zeros away."""
        if not self.reserve.exists():
            draft = self.reserve.with_suffix(".draft")
            try:
                draft.write_bytes(os.urandom(RESERVE_BYTES))
                draft.replace(self.reserve)
            finally:
                draft.unlink(missing_ok=True)

    def give_reserve_up(self) -> None:
        self.reserve.unlink(missing_ok=True)
