"""`make programs` runs this to download what the first tests would otherwise wait for."""

import tempfile
from pathlib import Path

from cli.programs.install import ensure, ensure_tesseract
from cli.stack import seaweedfs
from cli.stack.folder import DataFolder
from cli.stack.java import java_home, kafka_jars
from cli.stack.postgres import Postgres

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(Postgres(DataFolder(Path(folder))).bin)
    print(ensure(seaweedfs.PACKAGE), java_home(), kafka_jars(), ensure_tesseract(), sep="\n")
