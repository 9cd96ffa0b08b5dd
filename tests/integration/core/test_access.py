"""Who may see and do what. The walk takes its routes from the OpenAPI document, so a new one cannot escape it."""

import json
import re
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from cli.generator import Line, from_lines, generate, quarter
from domain.model.access import hash_token

QUERY = {"period_end": "2026-06-30", "alias": "Первая буква"}
ENDLESS = "text/event-stream"


@pytest.fixture
async def moscow(desk, alpha):
    """One of everything in the Moscow branch, with rows that name a company of the Kazan one."""
    kazan = await desk.rest.add_entity("ООО Бета", branch="Казань")
    await desk.rest.json(
        "POST", f"/legal-entities/{alpha['id']}/aliases", 201, json={"alias": QUERY["alias"]}
    )
    files = []
    for number, opening in ((1, "-1000"), (2, "-2000"), (2, "-987654.32")):
        lines = [Line("60.01", "Бета ООО", opening=opening), Line("60.01", "Тайный поставщик", opening=-7)]
        files.append(await desk.load(alpha, from_lines(lines, period=quarter(2026, number)), "Секрет.xlsx"))
    documents = [(await desk.rest.document(file_id))["id"] for file_id in files]
    admin = (await desk.rest.read("/me"))["id"]
    return {
        "ids": {
            "legal-entities": alpha["id"],
            "files": files[-1],
            "documents": documents[-1],
            "users": admin,
        },
        "kazan": kazan["id"],
        "secrets": [*files, *documents, "Секрет.xlsx", "987654", "Тайный поставщик"],
    }


async def walk(desk, moscow, headers, ids=None):
    """Call every operation on Moscow's things."""
    ids, answers = ids or moscow["ids"], {}
    query = {
        **QUERY,
        "entity_id": ids["legal-entities"],
        "entity_a_id": ids["legal-entities"],
        "entity_b_id": moscow["kazan"],
    }
    for path, operations in desk.app.openapi()["paths"].items():
        url = re.sub(r"([a-z-]+)/\{id\}", lambda match: f"{match[1]}/{ids[match[1]]}", path)
        assert "{" not in url, f"teach this test the parameters of {path}"
        for method, operation in operations.items():
            if headers["Authorization"].startswith("Bearer obo_") and ENDLESS in json.dumps(
                operation["responses"]
            ):
                continue
            required = {
                p["name"]: query[p["name"]]
                for p in operation.get("parameters", [])
                if p["in"] == "query" and p["required"]
            }
            answers[method.upper(), path] = await desk.rest.request(
                method, url, params=required, headers=headers
            )
    return answers


@pytest.mark.parametrize("authorization", ["", "Bearer", "Bearer wrong", "Basic YTpi"])
async def test_every_route_refuses_an_anonymous_caller(desk, moscow, authorization):
    answers = await walk(desk, moscow, {"Authorization": authorization})
    assert {(each.status_code, each.json()["detail"]["code"]) for each in answers.values()} == {
        (401, "UNAUTHENTICATED")
    }


async def test_viewer_reads_everything_of_their_branch_and_changes_nothing(desk, moscow):
    answers = await walk(desk, moscow, await desk.rest.add_user("viewer", ["Москва"]))

    expected = {key: 200 if key[0] == "GET" and key[1] != "/users" else 403 for key in answers}
    assert {key: answer.status_code for key, answer in answers.items()} == expected


async def test_editor_may_not_touch_the_directory_or_the_users(desk, moscow):
    answers = await walk(desk, moscow, await desk.rest.add_user("editor", ["Москва"]))

    allowed = {key for key, answer in answers.items() if key[0] != "GET" and answer.status_code != 403}
    assert allowed == {
        ("POST", "/legal-entities/{id}/files"),
        ("POST", "/files/{id}/retry"),
        ("DELETE", "/files/{id}"),
        ("POST", "/documents/{id}/confirm"),
    }


@pytest.mark.parametrize("role", ["viewer", "editor"])
async def test_another_branch_learns_nothing_on_any_route(desk, moscow, role):
    outsider = await desk.rest.add_user(role, ["Казань"])
    before = await desk.installation.tables()

    answers = await walk(desk, moscow, outsider)
    about_nothing = await walk(desk, moscow, outsider, {kind: str(uuid4()) for kind in moscow["ids"]})

    for (method, path), answer in answers.items():
        if "{id}" in path and not path.startswith("/users"):
            assert (answer.status_code, answer.text) == (404, about_nothing[method, path].text), (
                method,
                path,
            )
        assert answer.status_code in (200, 403, 404), (method, path)
        assert not [secret for secret in moscow["secrets"] if secret.encode() in answer.content], (
            method,
            path,
        )
    assert await desk.installation.tables() == before
    assert (
        await desk.rest.get("/audit", params={"object_id": moscow["ids"]["files"]}, headers=outsider)
    ).status_code == 404


async def test_duplicate_check_and_links_reveal_no_file_of_another_branch(desk, moscow):
    outsider = await desk.rest.add_user("editor", ["Казань"])
    moscows_bytes = await desk.objects.get((await desk.sql("SELECT key FROM s3_object"))[0]["key"], 10**6)
    report = from_lines([Line("62.01", "Альфа ООО", opening=5)], organization="ООО Бета")

    await desk.load({"id": moscow["kazan"]}, moscows_bytes, headers=outsider)
    file_id = await desk.load({"id": moscow["kazan"]}, report, headers=outsider)

    document = await desk.rest.document(file_id)
    entries = (await desk.rest.get(f"/documents/{document['id']}/entries", headers=outsider)).json()["items"]
    (linked,) = {entry["counterparty_id"] for entry in entries} - {None}
    assert linked == moscow["ids"]["legal-entities"]
    assert (await desk.rest.get(f"/legal-entities/{linked}/files", headers=outsider)).status_code == 404


async def test_entity_without_a_branch_is_for_admins_alone(desk):
    entity = await desk.rest.add_entity()
    editor = await desk.rest.add_user("editor")
    assert (await desk.rest.get("/legal-entities", headers=editor)).json() == {"items": [], "total": 0}
    assert (await desk.rest.read("/legal-entities"))["items"] == [entity]


async def test_token_stops_working_when_it_expires(desk):
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    headers = await desk.rest.add_user("viewer", token_expires_at=tomorrow.isoformat())
    path = f"/users/{(await desk.rest.json('GET', '/me', headers=headers))['id']}"
    await desk.rest.json("PATCH", path, 422, json={"token_expires_at": "2020-01-01T00:00:00Z"})

    await desk.sql("UPDATE app_user SET token_expires_at = now() WHERE role = 'viewer'")

    assert (await desk.rest.json("GET", "/me", 401, headers=headers))["detail"]["code"] == "TOKEN_EXPIRED"
    assert (await desk.rest.json("POST", f"{path}/token", 201))["token_expires_at"] is None


async def test_token_is_shown_once_stored_hashed_and_can_be_revoked_or_replaced(desk):
    user = await desk.rest.json("POST", "/users", 201, json={"email": " Buh@Example.COM ", "role": "viewer"})

    async def status_of(token):
        return (await desk.rest.get("/me", headers={"Authorization": f"Bearer {token}"})).status_code

    assert (user["email"], await status_of(user["token"])) == ("buh@example.com", 200)
    stored = str(await desk.sql("SELECT u::text FROM app_user u UNION ALL SELECT a::text FROM audit_log a"))
    assert (user["token"] in stored, hash_token(user["token"]) in stored) == (False, True)
    assert (
        hash_token(user["token"])
        not in (await desk.rest.get("/users")).text + (await desk.rest.get("/audit")).text
    )

    renewed = await desk.rest.json("POST", f"/users/{user['id']}/token", 201)
    assert [await status_of(each["token"]) for each in (user, renewed)] == [401, 200]
    await desk.rest.json("DELETE", f"/users/{user['id']}/token", 204)
    assert await status_of(renewed["token"]) == 401
    await desk.rest.json("POST", "/users", 409, json={"email": "BUH@example.com", "role": "admin"})


async def test_change_of_branches_takes_effect_at_once(desk, alpha):
    viewer = await desk.rest.add_user("viewer", ["Москва"])
    file_id = await desk.load(alpha, generate())
    user = (await desk.rest.get("/me", headers=viewer)).json()

    await desk.rest.json("PATCH", f"/users/{user['id']}", json={"branches": ["Казань"]})

    assert (await desk.rest.get(f"/files/{file_id}", headers=viewer)).status_code == 404
