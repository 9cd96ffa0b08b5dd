"""The earlier home of `cli.programs.install`."""

from cli.programs.install import INSTALL_FAILED, cache_folder, ensure, ensure_tesseract, install_once

__all__ = ["INSTALL_FAILED", "cache_folder", "ensure", "ensure_tesseract", "install_once"]
