"""The demo's books and files hold the faults that it names, and no others."""

from itertools import combinations
from types import SimpleNamespace
from uuid import uuid4

import pytest

from cli.demo import loading
from cli.demo.books import ALPHA, COMPANIES, DELTA, GAMMA, KAPPA, OMEGA, sound_group
from cli.demo.group import UNBOOKED_INVOICE, demo_files, demo_group
from cli.generator.journal import report_pack
from recognizer.recognize import recognize


def sound_books():
    """The lines of each member's reports by account."""
    group = sound_group()
    return {
        (company, number, report.form.account): list(report.lines)
        for number, period in enumerate(group.quarters, 1)
        for company in COMPANIES
        if company.is_member(period.end)
        for report in report_pack(group.books(company), period)
        if report.form.account
    }


def test_only_the_goods_in_transit_part_two_companies_books():
    group = demo_group()
    differences = {}
    for period in group.quarters:
        for a, b in combinations(group.members(period.end), 2):
            debts = [*group.debt(a, b, period.end).items(), *group.debt(b, a, period.end).items()]
            if difference := sum(amount for kind, amount in debts if kind != "INVESTMENT"):
                differences[period.quarter, a.name, b.name] = difference
    assert differences == {(2, ALPHA.name, GAMMA.name): UNBOOKED_INVOICE}


def test_every_member_sends_its_whole_chart_and_all_but_one_of_its_reports():
    sent = {
        (file.company, file.period_end.month // 3, document.header.account_code_raw): document.checks
        for file in demo_files()
        for document in recognize(file.versions[-1], file.name).result.documents
    }
    charts = {(company, number, None) for company in COMPANIES for number in (1, 2)} - {(OMEGA, 1, None)}
    kazakh = {
        (KAPPA, number, account) for number in (1, 2) for account in (None, "1210", "3310", "3390", "5030")
    }
    assert set(sent) ^ {*charts, *kazakh, *sound_books()} == {(OMEGA, 2, "62")}
    assert [slot for slot, checks in sent.items() if checks] == [(DELTA, 2, "60")]


def test_it_is_not_loaded_over_the_demo_of_an_earlier_release(monkeypatch, capsys):
    entities = [SimpleNamespace(inn=company.inn, id=uuid4()) for company in COMPANIES]
    earlier = SimpleNamespace(name="ОСВ 58, 60, 62, 76 за 1 кв. 2026.xlsx")
    monkeypatch.setattr(loading, "_stored_files", lambda *_: [earlier])

    assert not loading.load_demo(SimpleNamespace(entities=lambda: entities), wait=0)
    assert "earlier release" in capsys.readouterr().out


@pytest.mark.parametrize("already_here", [0, 2])
def test_it_is_not_loaded_beside_real_companies(monkeypatch, capsys, already_here):
    monkeypatch.setattr(loading, "_stored_files", lambda *_: [])
    inns = ["7701234560", *(company.inn for company in COMPANIES[:already_here])]
    read_only = SimpleNamespace(entities=lambda: [SimpleNamespace(inn=inn, id=uuid4()) for inn in inns])

    assert not loading.load_demo(read_only, wait=0)
    assert "other companies" in capsys.readouterr().out
