"""The earlier home of `cli.programs.conda`."""

from cli.programs.conda import install

__all__ = ["install"]
