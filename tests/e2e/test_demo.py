import io
import os
import subprocess
import zipfile
from datetime import date
from decimal import Decimal

from cli.demo.books import ALPHA, BETA, GAMMA, OMEGA, PURCHASE_OF_OMEGA, SIGMA
from cli.demo.group import UNKNOWN_SPELLING, corrected_files, demo_group
from cli.stack.process import wait_for
from tests.e2e.up_process import OBOROTKA, Up

JUNE = "2026-06-30"


def faults(api, period_end):
    def read(path):
        return api.get(path, params={"period_end": period_end}).raise_for_status().json()["items"]

    cells = [(row["name"], cell) for row in read("/completeness") for cell in row["cells"]]
    return {
        *(
            (cell["status"], name, cell["account"])
            for name, cell in cells
            if cell["status"] not in ("RECOGNIZED", "CONFIRMED")
        ),
        *(
            (pair["status"], pair["entity_a_name"], pair["entity_b_name"], pair["difference"])
            for pair in read("/reconciliation")
            if pair["status"] != "MATCHED"
        ),
        *(("BREAK", each["entity_name"], each["difference"]) for each in read("/continuity")),
    }


def net_assets_of_omega(day):
    books = demo_group().books(OMEGA)
    return -sum(books.balance(day, account) for account in ("80", "84", "90", "91", "99"))


def assert_statements_are_whole_and_signed(api):
    statements = api.get("/consolidation/statements", params={"period_end": JUNE}).json()
    lines = [*statements["balance_sheet"], *statements["profit_and_loss"]]
    assert statements["findings"] == []
    amount = {line["code"]: Decimal(line["amount"]) for line in lines}
    goodwill = PURCHASE_OF_OMEGA.cost - net_assets_of_omega(date(2026, 3, 31)) * 3 / 4
    assert amount["1105"] == round(goodwill, 2) > 0
    omega = next(
        each["id"] for each in api.get("/legal-entities").json()["items"] if each["inn"] == OMEGA.inn
    )
    stock = api.get("/group-stock", params={"period_end": JUNE}).json()["items"]
    margin = sum(
        Decimal(each["amount"]) * Decimal(each["margin"]) / 100
        for each in stock
        if each["seller_id"] == omega
    )
    # Its outsiders bear their quarter of its margin in others' stock, after tax.
    earned = net_assets_of_omega(date(2026, 6, 30)) - margin * Decimal("0.75")
    assert abs(amount["NCI"] - earned / 4) <= Decimal("0.01")
    # In tenge: the capital, and each quarter's profit. All are now worth 0.164.
    reserve = 20_000_000 * Decimal("0.009") + 5_664_000 * Decimal("0.003") - 7_680_000 * Decimal("0.003")
    assert amount["TRANSLATION_RESERVE"] == reserve
    assert amount["1600"] == amount["1700"]
    steps = api.get("/checklist", params={"period_end": JUNE}).json()["steps"]
    points = [each for step in steps for kind in ("blockers", "waived", "remarks") for each in step[kind]]
    assert [each["message"] for each in points] == []
    assert {step["status"] for step in steps} == {"DONE"}


def test_the_demo_goes_from_its_faults_to_a_signed_period_that_outlives_a_second_start(tmp_path):
    """The admin's token is replaced before the second start, which must issue another and not revive it."""
    with Up(tmp_path, "--demo") as up, up.client() as api:
        env = up.ready()
        assert f"{env['OBOROTKA_URL']}/#token={env['OBOROTKA_TOKEN']}" in up.output
        assert (up.output.count("PROCESSED "), up.output.count("SUPERSEDED ")) == (17, 1)
        assert faults(api, "2026-03-31") == set()
        unlinked = demo_group().debt(SIGMA, BETA, date(2026, 6, 30))["TRADE"]
        in_transit = ("DIFFERENT", "ООО «Альфа Холдинг»", "ООО «Гамма Трейд»", "184500.00")
        assert faults(api, JUNE) == {
            ("MISSING", "ООО «Омега Сервис»", "62"),
            ("MISSING", "ООО «Дельта Металл»", "ООО «Омега Сервис»", None),
            ("NEEDS_CHECK", "ООО «Дельта Металл»", "60"),
            ("DIFFERENT", "АО «Бета Логистик»", "АО «Сигма Энерго»", str(unlinked)),
            ("BREAK", "АО «Сигма Энерго»", "36000.00"),
            in_transit,
        }

        ingest = [OBOROTKA, "ingest", *(up.data_dir / "demo-corrections").rglob("*.*")]
        subprocess.run(ingest, env=os.environ | env, check=True, timeout=300)
        ids = {each["inn"]: each["id"] for each in api.get("/legal-entities").json()["items"]}
        api.post(f"/legal-entities/{ids[SIGMA.inn]}/aliases", json={"alias": UNKNOWN_SPELLING})
        assert wait_for(lambda: faults(api, JUNE) == {in_transit}, 60), faults(api, JUNE)

        pair = {"period_end": JUNE, "entity_a_id": ids[ALPHA.inn], "entity_b_id": ids[GAMMA.inn]}
        explanation = pair | {"amount": "184500.00", "reason": "Товары в пути", "kind": "GOODS_IN_TRANSIT"}
        api.post("/reconciliation/explanations", json=explanation).raise_for_status()
        for _ in range(2):
            for step in api.get("/checklist", params={"period_end": JUNE}).json()["steps"]:
                for estimate in filter(None, (each["estimate"] for each in step["blockers"])):
                    api.post(f"/group-{estimate['kind']}", json=estimate).raise_for_status()
        close = api.post("/closes", json={"period_end": JUNE})
        assert close.is_success, [each["message"] for each in close.json()["detail"]["blockers"]]
        assert_statements_are_whole_and_signed(api)
        pack = zipfile.ZipFile(io.BytesIO(api.get(f"/closes/{close.json()['id']}/pack").content))
        held = {pack.read(name) for name in pack.namelist()}
        assert all(file.versions[-1] in held for file in corrected_files())
        audited = api.get("/audit").json()["total"]
        api.post(f"/users/{api.get('/me').json()['id']}/token").raise_for_status()
        assert up.end() == 0

    with Up(tmp_path, "--demo") as up, up.client() as api:
        assert "without the whole demo" not in up.output
        assert faults(api, JUNE) == {in_transit}
        since = api.get("/audit", params={"offset": audited}).json()["items"]
        assert [each["action"] for each in since] == ["USER_UPDATE"] * 2
        assert api.get("/users").status_code == 200
        assert api.get("/me", headers={"Authorization": f"Bearer {env['OBOROTKA_TOKEN']}"}).status_code == 401
