"""A malformed request names each field and its fault, in both languages."""

import re
from datetime import date
from typing import Annotated
from uuid import UUID

import httpx
import pytest
from fastapi import FastAPI, Query
from pydantic import BaseModel, Field
from pydantic_core._pydantic_core import list_all_errors

from api import errors
from api.validation import field_problem
from domain.kernel.access import Role
from domain.kernel.entered import EnteredAmount, Label


class Line(BaseModel):
    debit: Annotated[EnteredAmount, Field(ge=0)]


class Form(BaseModel, extra="forbid"):
    name: Label = "name"
    role: Role = Role.VIEWER
    since: date | None = None
    entity_id: UUID | None = None
    lines: Annotated[list[Line], Field(min_length=1)] = []


app = FastAPI()
errors.install(app)


@app.post("/")
async def submit(form: Form, limit: Annotated[int, Query(le=2000)] = 1): ...


async def refusal(**request):
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1") as client:
        response = await client.post("/", **request)
    assert (response.status_code, response.json()["detail"]["code"]) == (422, "VALIDATION_ERROR")
    return response.json()["detail"]


@pytest.mark.parametrize(
    ("form", "field", "english", "russian"),
    [
        ({"name": "  "}, "name", "Fill this in.", "Заполните поле."),
        ({"name": None}, "name", "Fill this in.", "Заполните поле."),
        ({"name": "я" * 501}, "name", "at most 500 characters", "не больше 500"),
        ({"role": "boss"}, "role", "these: viewer, editor, admin", "значений: viewer, editor, admin"),
        ({"since": "2026-02-30"}, "since", "YYYY-MM-DD", "ГГГГ-ММ-ДД"),
        ({"entity_id": "7"}, "entity_id", "not an identifier", "не идентификатор"),
        ({"lines": [{}]}, "debit", "Fill this in.", "Заполните поле."),
        ({"lines": [{"debit": "1,500"}]}, "debit", "Enter a number", "Введите число"),
        ({"lines": [{"debit": "-1"}]}, "debit", "0 or more", "не меньше 0"),
        ({"lines": [{"debit": "0.001"}]}, "debit", "2 decimal places", "не больше 2"),
        ({"lines": []}, "lines", "at least 1", "не меньше 1"),
        ({"nmae": ""}, "nmae", "no such field", "Такого поля нет"),
    ],
)
async def test_a_fault_is_put_in_plain_words_beside_its_field(form, field, english, russian):
    (problem,) = (await refusal(json=form))["fields"]
    assert problem["field"] == field
    assert english in problem["message"] and russian in problem["message_ru"]


async def test_the_message_names_every_field_by_its_path():
    detail = await refusal(json={"lines": [{"debit": 1}, {}]}, params={"limit": 2001})
    assert [each["path"] for each in detail["fields"]] == [["query", "limit"], ["body", "lines", 1, "debit"]]
    assert detail["message"] == "«limit»: Enter 2000 or less. «lines.1.debit»: Fill this in."
    assert detail["message_ru"].endswith("не больше 2000. «lines.1.debit»: Заполните поле.")


async def test_a_body_that_is_not_json_is_named_as_a_whole():
    detail = await refusal(content=b'{"name": ', headers={"Content-Type": "application/json"})
    assert detail["message"] == "«body»: This is not valid JSON."


def test_every_kind_of_fault_has_russian_words():
    kinds = list_all_errors()
    assert len(kinds) > 90
    for kind in kinds:
        error = {
            "type": kind["type"],
            "loc": ("body", "x"),
            "input": "?",
            "ctx": kind["example_context"] or {},
        }
        assert re.search("[а-я]", field_problem(error).message_ru), kind
