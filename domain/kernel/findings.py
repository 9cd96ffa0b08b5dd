"""Findings: every check, warning, error and refusal is data that says what is wrong and where."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """Drop what Postgres refuses in text: NUL and lone surrogates."""
    return _UNSTORABLE.sub("", text)


Text = Annotated[str, AfterValidator(storable)]


class Finding(BaseModel, frozen=True):
    code: Text = Field(description="Stable; programs match on it.")
    message: Text
    message_ru: Text | None = Field(default=None, description="The same message in Russian.")
    sheet: Text | None = None
    row_number: int | None = None
    cell: Text | None = Field(default=None, description="In A1 notation.")

    @property
    def russian(self) -> str:
        """A parser elsewhere may give English only."""
        return self.message_ru or self.message


def joined(findings: Sequence[Finding], between: str = "; ", code: str = "") -> Finding:
    """Their messages as one text, as a rule to fill a place in another `Wording`."""
    english = between.join(each.message for each in findings)
    return Finding(code=code, message=english, message_ru=between.join(each.russian for each in findings))


@dataclass(frozen=True)
class Wording:
    """One kind of finding: its code and its `str.format` templates, declared beside the rule."""

    code: str
    en: str
    ru: str

    def __call__(
        self,
        *,
        sheet: str | None = None,
        row_number: int | None = None,
        cell: str | None = None,
        **values: object,
    ) -> Finding:
        """Fill both templates. A value that is a `Finding` gives each its own language."""
        english: dict[str, object] = {"sheet": sheet, "row_number": row_number, "cell": cell}
        russian = dict(english)
        for name, value in values.items():
            nested = value if isinstance(value, Finding) else None
            english[name] = nested.message if nested else value
            russian[name] = nested.russian if nested else value
        return Finding(
            code=self.code,
            message=self.en.format_map(english),
            message_ru=self.ru.format_map(russian),
            sheet=sheet,
            row_number=row_number,
            cell=cell,
        )
