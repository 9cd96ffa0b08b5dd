import os
import subprocess

from cli.demo.books import SIGMA
from cli.demo.group import UNKNOWN_SPELLING
from cli.stack.process import wait_for
from tests.e2e.up_process import OBOROTKA, Up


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


def test_the_demo_has_the_faults_it_names_and_its_corrections_outlive_a_second_start(tmp_path):
    with Up(tmp_path, "--demo") as up, up.client() as api:
        env = up.ready()
        assert f"{env['OBOROTKA_URL']}/#token={env['OBOROTKA_TOKEN']}" in up.output
        assert (up.output.count("PROCESSED "), up.output.count("SUPERSEDED ")) == (17, 1)
        assert faults(api, "2026-03-31") == set()
        assert faults(api, "2026-06-30") == {
            ("MISSING", "ООО «Омега Сервис»", "62"),
            ("MISSING", "ООО «Дельта Металл»", "ООО «Омега Сервис»", None),
            ("NEEDS_CHECK", "ООО «Дельта Металл»", "60"),
            ("DIFFERENT", "ООО «Альфа Холдинг»", "ООО «Гамма Трейд»", "184500.00"),
            ("DIFFERENT", "АО «Бета Логистик»", "АО «Сигма Энерго»", "2642580.95"),
            ("BREAK", "АО «Сигма Энерго»", "36000.00"),
        }

        ingest = [OBOROTKA, "ingest", up.data_dir / "demo-corrections"]
        subprocess.run(ingest, env=os.environ | env, check=True, timeout=300)
        [sigma] = api.get("/legal-entities", params={"inn": SIGMA.inn}).json()["items"]
        api.post(f"/legal-entities/{sigma['id']}/aliases", json={"alias": UNKNOWN_SPELLING})
        assert wait_for(lambda: not faults(api, "2026-06-30"), 60), faults(api, "2026-06-30")
        audited = api.get("/audit").json()["total"]
        assert up.end() == 0

    with Up(tmp_path, "--demo") as up, up.client() as api:
        assert "without the whole demo" not in up.output
        assert faults(api, "2026-06-30") == set()
        assert api.get("/audit").json()["total"] == audited
