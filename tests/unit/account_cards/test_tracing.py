"""From a pair's difference to its postings. The truth is the journal's."""

from dataclasses import replace
from decimal import Decimal

import pytest
from msgspec import structs

from cli.generator import month
from cli.generator.cards import account_card, cut_off, delete_posting, pair_cards
from cli.generator.journal import MISTAKES, invent_group
from domain.kernel.access import SYSTEM
from domain.kernel.blocks import Blocks
from domain.kernel.errors import Conflict, NotFound
from domain.kernel.paging import Window
from domain.kernel.tables import value_of
from domain.reconciliation.act.by_balances import act_by_balances
from domain.reconciliation.act.by_documents import act_by_documents
from domain.reconciliation.act.form import form_to_sign
from domain.reconciliation.matching.items import Note
from domain.reconciliation.postings.sales import group_sales
from domain.reconciliation.queries import view_of
from tests.support.card_desk import CardDesk
from tests.support.holding import Q1, Q2, codes

HALF_YEAR = Q2._replace(start=Q1.start)
SOUND = invent_group(4, companies=3, invoices=2, outsiders=2, without=["joiner"])
JOURNAL = SOUND.plant("not_booked", amount="1845.50")
(PLANTED,) = JOURNAL.planted
A, B = PLANTED.a, PLANTED.b


def send_all(desk, period=Q2, **options):
    for own, other in ((A, B), (B, A)):
        for card in pair_cards(desk.journal.books(own), other, period, **options):
            desk.send(own, card)


def assert_traced(desk, answer, planted=PLANTED):
    assert (answer.needed_cards, answer.is_complete, answer.unexplained) == ([], True, 0)
    assert desk.unmatched_events(answer) == set(planted.events)
    open_items = [item for item in answer.items if item.status != "MATCHED"]
    amounts = sum((item.a_amount or 0) + (item.b_amount or 0) for item in open_items)
    assert answer.opening_difference + amounts == answer.difference == planted.difference


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("mistake", [each for each in MISTAKES if each != "loan_as_advance"])
async def test_the_cards_asked_for_are_enough_to_name_the_mistake(seed, mistake):
    journal = invent_group(seed, companies=3, invoices=2, outsiders=1, without=["joiner"]).plant(mistake)
    desk = CardDesk(journal)
    for planted in journal.planted:
        assert_traced(desk, await desk.send_needed(planted.a, planted.b), planted)


async def test_each_card_asked_for_is_needed_and_nothing_is_blamed_without_it():
    asked = (await CardDesk(JOURNAL).postings(A, B)).needed_cards
    assert {"60", "62"} <= {card.account for card in asked} <= {"60", "62", "75", "76"}
    for left_out in range(len(asked)):
        desk = CardDesk(JOURNAL)
        needed = (await desk.postings(A, B)).needed_cards
        for card in needed[:left_out] + needed[left_out + 1 :]:
            desk.send(*desk.card_for(card))
        answer = await desk.postings(A, B)
        assert (answer.needed_cards, answer.items, answer.is_complete) == ([needed[left_out]], [], False)
        with pytest.raises(Conflict, match=f"account {needed[left_out].account} of"):
            act_by_documents(await desk.traced(A, B))


async def test_loans_that_agree_need_no_cards_and_are_said_not_to_be_compared():
    parent, borrower = next(
        (a, b)
        for a in SOUND.companies
        for b in SOUND.companies
        if SOUND.debt(a, b, Q2.end).get("LOAN", 0) > 0
    )
    desk = CardDesk(SOUND.plant("not_booked", parent, borrower))
    answer = await desk.send_needed(parent, borrower)
    assert_traced(desk, answer, desk.journal.planted[0])
    assert not {card.account for card in answer.cards} & {"58", "66", "67"}
    assert codes(answer.findings) == ["NOT_COMPARED"]


async def test_a_and_b_are_as_the_request_names_them():
    desk = CardDesk(JOURNAL)
    send_all(desk)
    one, other = [(await desk.postings(*sides)).items[0] for sides in ((A, B), (B, A))]
    assert (one.status, one.a_amount, one.b_amount) == ("ONLY_A", Decimal("1845.50"), None)
    assert (other.status, other.a_amount, other.b_amount) == ("ONLY_B", None, Decimal("1845.50"))
    assert PLANTED.document.number in one.reason
    with pytest.raises(NotFound):
        await desk.postings(A, A)


async def test_cards_that_overlap_in_days_accounts_and_filters_count_each_posting_once():
    desk = CardDesk(JOURNAL)
    for period in (month(2026, 5), Q2, Q2._replace(start=month(2026, 6).start, end=month(2026, 8).end)):
        send_all(desk, period)
    for company, account in ((A, "62"), (A, "62.01"), (B, "60.01"), (B, "51")):
        desk.send(company, account_card(JOURNAL.books(company), Q2, account))
    assert_traced(desk, await desk.postings(A, B))


async def test_monthly_cards_join_up_and_the_missing_month_is_asked_for():
    desk = CardDesk(JOURNAL)
    send_all(desk, month(2026, 4))
    send_all(desk, month(2026, 5))
    asked = {(card.period_start, card.period_end) for card in (await desk.postings(A, B)).needed_cards}
    assert asked == {tuple(month(2026, 6))}
    assert_traced(desk, await desk.send_needed(A, B))


async def test_a_mistake_of_an_earlier_quarter_is_the_opening_difference_until_the_cards_reach_it():
    journal = SOUND.plant("not_booked", A, B, amount="700.00", period_end=Q1.end)
    desk = CardDesk(journal, Q1, Q2)
    send_all(desk)
    answer = await desk.postings(A, B)
    assert (answer.opening_difference, answer.unmatched_amount, answer.difference) == (700, 0, 700)
    assert "OPENING_DIFFERS" in codes(answer.findings)
    earlier = (await desk.postings(A, B, Q1.start)).needed_cards
    assert {(card.period_start, card.period_end) for card in earlier} == {tuple(Q1)}
    send_all(desk, HALF_YEAR)
    assert_traced(desk, await desk.postings(A, B), journal.planted[0])


async def test_books_for_the_year_to_date_ask_for_cards_of_the_year_to_date():
    desk = CardDesk(JOURNAL, HALF_YEAR)
    assert {card.period_start for card in (await desk.postings(A, B)).needed_cards} == {Q1.start}
    assert_traced(desk, await desk.send_needed(A, B))


async def test_an_opening_that_no_trial_balance_gives_is_not_called_checked():
    desk = CardDesk(JOURNAL, HALF_YEAR)
    send_all(desk)
    answer = await desk.postings(A, B)
    assert desk.unmatched_events(answer) == set(PLANTED.events)
    assert (answer.opening_difference, answer.is_complete) == (0, False)
    assert "OPENING_DERIVED" in codes(answer.findings)


async def test_a_name_that_the_trial_balance_links_by_its_inn_is_found_in_the_cards():
    spellings = {B.spelling: "Главный покупатель"}
    desk = CardDesk(JOURNAL, spellings=spellings, counterparty_inn="column")
    send_all(desk, spellings=spellings)
    assert_traced(desk, await desk.postings(A, B))


async def test_cards_with_another_filter_are_used_once_if_their_turnovers_are_the_books():
    desk = CardDesk(JOURNAL)
    send_all(desk, filter='Подразделение Равно "Основное"')
    send_all(desk, filter='Договоры Заполнено ""')
    assert_traced(desk, await desk.postings(A, B))


@pytest.mark.parametrize("harm", ["exported before the invoice", "cut off", "row deleted"])
async def test_a_card_that_lacks_a_posting_is_named_and_no_item_is_then_certain(harm):
    desk = CardDesk(JOURNAL)
    send_all(desk)
    card = account_card(JOURNAL.books(A), Q2, "62", counterparty=B)
    paid = max(n for n, item in enumerate(card.items) if item.posting.debit.account == "51")
    harmed = {
        "exported before the invoice": account_card(SOUND.books(A), Q2, "62", counterparty=B),
        "cut off": cut_off(card, len(card.items) - paid),
        "row deleted": delete_posting(card, paid),
    }
    desk.send(A, harmed[harm])
    answer = await desk.postings(A, B)
    assert "CARDS_DISAGREE" in codes(answer.findings)
    assert answer.unexplained and not answer.is_complete
    assert not any(item.is_certain for item in answer.items if item.status != "MATCHED")


async def test_without_trial_balances_the_cards_are_matched_and_nothing_is_called_complete():
    desk = CardDesk(JOURNAL, Q1)
    for card in pair_cards(JOURNAL.books(A), B, Q2):
        desk.send(A, card)
    assert (await desk.postings(A, B)).items == []
    send_all(desk)
    answer = await desk.postings(A, B)
    assert desk.unmatched_events(answer) == set(PLANTED.events)
    assert (answer.difference, answer.is_complete) == (None, False)
    assert not answer.items[0].is_certain
    assert "BALANCE_UNKNOWN" in codes(answer.findings)


async def test_the_act_adds_down_to_each_companys_own_balance():
    desk = CardDesk(JOURNAL)
    await desk.send_needed(A, B)
    lines = [list(map(value_of, row)) for row in act_by_documents(await desk.traced(A, B)).rows]
    by_caption = {line[1]: line for line in lines}
    for own, other, debit in ((A, B, 2), (B, A, 6)):
        debts = JOURNAL.debt(own, other, Q2.end) | {"INVESTMENT": 0}
        closing = by_caption["Сальдо конечное"]
        above = [line for line in lines[: lines.index(closing)] if line[1] != "Обороты за период"]
        added = sum((line[debit] or 0) - (line[debit + 1] or 0) for line in above)
        assert added == closing[debit] - closing[debit + 1] == sum(debts.values())
    assert [line[8] for line in lines if "Только у А" in line] == [closing[8]] == [Decimal("1845.50")]


async def test_an_act_without_cards_has_the_journals_balances_and_the_explanation():
    desk = CardDesk(JOURNAL)
    a, b = (desk.holding.entity_of[each] for each in (A, B))
    await desk.holding.explain(a, b, "1845.50", "ERROR", Q2, "Накладная получена в июле")
    view = await view_of(desk.uow, SYSTEM, Q2.end)
    pair = view.pair(view.find(a.id, b.id))

    act = form_to_sign(act_by_balances(pair, Q2.end), pair, a, b, Q2.end)

    opening, _, closing, *_ = (list(map(value_of, row)) for row in act.rows)
    for line, day in ((opening, Q1.end), (closing, Q2.end)):
        debts = JOURNAL.debt(B, A, day) | {"INVESTMENT": 0}
        assert line[6] - line[7] == sum(debts.values())
    text = " ".join(value_of(cell) for row in act.below for cell in row)
    assert f"По данным {b.name} на 30.06.2026 задолженность в пользу {a.name}" in text
    assert "(ошибка в учёте), system: Накладная получена в июле" in text and "Не объяснено" not in text


async def test_the_act_does_not_call_a_doubtful_match_matched():
    desk = CardDesk(JOURNAL)
    await desk.send_needed(A, B)
    matched = await desk.traced(A, B)
    items = [structs.replace(item, note=Note.AMBIGUOUS) for item in matched.items.between(0, 100)]

    act = act_by_documents(replace(matched, items=Blocks.of(items, matched.items.shape)))

    results = {row[9].partition(".")[0] for row in act.rows if row[9:]}
    assert results == {"Требует проверки", "Только у А"}


async def test_sales_within_the_group_are_the_journals_and_unknown_without_cards():
    desk = CardDesk(JOURNAL, Q1, Q2)
    truth = {}
    for seller, entity in desk.holding.entity_of.items():
        for buyer, other in desk.holding.entity_of.items():
            sold = (
                each.amount
                for each in JOURNAL.books(seller).postings
                if each.credit.account.startswith("90.01") and each.debit.counterparty == buyer.spelling
                if Q1.start <= each.date <= Q2.end
            )
            if amount := sum(sold):
                truth[entity.id, other.id] = amount
    before = await group_sales(desk.uow, SYSTEM, Q2.end, Window())
    assert ({item.amount for item in before.items}, before.is_complete) == ({None}, False)
    for company in JOURNAL.companies:
        for account in ("62", "76"):
            desk.send(company, account_card(JOURNAL.books(company), HALF_YEAR, account))
    sales = await group_sales(desk.uow, SYSTEM, Q2.end, Window())
    assert {(item.seller_id, item.buyer_id): item.amount for item in sales.items if item.amount != 0} == truth
    assert (sales.amount, sales.is_complete) == (sum(truth.values()), True)
