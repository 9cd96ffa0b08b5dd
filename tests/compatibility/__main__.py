"""`python -m tests.compatibility REVISION` records what that release promises, in `release/`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

import typer

HERE = Path(__file__).parent


def main(revision: str):
    """Unpack the revision from git, and have its own code describe itself and fill an installation."""
    with tempfile.TemporaryDirectory(prefix="oborotka-release-") as folder:
        archive, tree = Path(folder, "tree.zip"), Path(folder, "tree")
        subprocess.run(["git", "archive", "--output", archive, revision], cwd=HERE.parents[1], check=True)
        with ZipFile(archive) as files:
            files.extractall(tree)
        for script in ("surface.py", "installation.py"):
            command = [sys.executable, "-P", HERE / script, HERE / "release"]
            subprocess.run(command, cwd=tree, env=os.environ | {"PYTHONPATH": str(tree)}, check=True)


typer.run(main)
