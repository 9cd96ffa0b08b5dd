"""Runs `oborotka` without what Windows lacks: Unix's modules and calls, and the libraries not installed there."""

import os
import re
import signal
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

AS_ON_WINDOWS = [sys.executable, "-P", __file__]

_UNIX_MODULES = ("fcntl", "grp", "pty", "pwd", "resource", "syslog", "termios", "tty")
_UNIX_NAMES = {
    os: ("fork", "killpg", "setpgid", "setsid", "chown"),
    signal: ("SIGKILL", "SIGSTOP", "SIGALRM"),
}


def _normal(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def _libraries_not_installed():
    root = Path(__file__).parents[2]
    declared = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    lines = [*declared, *(root / ".ci/constraints.txt").read_text("utf-8").splitlines()]
    absent = {_normal(re.match(r"[\w.-]+", line)[0]) for line in lines if "sys_platform != 'win32'" in line}
    return [
        module for module, owners in packages_distributions().items() if {*map(_normal, owners)} <= absent
    ]


if __name__ == "__main__":
    # None in this table makes an import fail.
    sys.modules.update(dict.fromkeys([*_UNIX_MODULES, *_libraries_not_installed()]))
    for module, names in _UNIX_NAMES.items():
        for name in names:
            delattr(module, name)

    from cli.main import app

    app(prog_name="oborotka")
