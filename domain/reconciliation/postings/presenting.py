"""A traced pair as its route gives it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial

from domain.documents.account_cards.queries import shown
from domain.kernel.amounts import ZERO, in_words, total
from domain.kernel.findings import Finding, Wording
from domain.kernel.paging import Window
from domain.reconciliation.item_words import BOTH, ONLY
from domain.reconciliation.matching.entries import JournalEntry
from domain.reconciliation.matching.items import Item, ItemEffect, ItemStatus, Note, amount_of
from domain.reconciliation.matching.references import heading_of
from domain.reconciliation.postings.arrivals import place_of
from domain.reconciliation.postings.matched import MatchedPair
from domain.reconciliation.postings.views import ItemPosting, MatchItem, PairPostings
from domain.reconciliation.views import LONGEST_TITLE, ItemFacts

_NOTES = {
    Note.AMBIGUOUS: ("Another pairing is as good.", "Возможно другое, равноценное сопоставление."),
    Note.AMOUNT_RECURS: (
        "Other documents have the same amount, and no quoted number tells them apart.",
        "Есть другие документы на ту же сумму, а входящий номер не указан.",
    ),
    Note.UNLIKE: (
        "The two have only a number or only an amount in common.",
        "У документов совпадает только номер или только сумма.",
    ),
    Note.BOOKED_TWICE: (
        "The document that it quotes is booked already.",
        "Документ, на который он ссылается, уже отражён.",
    ),
    Note.UNREADABLE: ("Its amount could not be read.", "Не удалось прочитать сумму."),
}
MAY_BE_MISSING = Wording(
    "CARDS_INCOMPLETE",
    "Its counterpart may be in a card that is missing or out of date.",
    "Парная проводка может быть в карточке, которая не загружена или устарела.",
)
CLEARS_OPENING = Wording(
    "CLEARS_OPENING",
    "It clears a difference that stood at the start of the period.",
    "Закрывает расхождение, которое было на начало периода.",
)
_ONE_SIDED = {
    ItemEffect.SET_OFF: Wording(
        "SET_OFF_DIFFERS",
        "A set-off that the two have not booked alike. It changes no total, and makes their contracts differ.",
        "Взаимозачёт отражён сторонами по-разному. Итог не меняется, но расходятся договоры.",
    ),
    ItemEffect.MOVE: Wording(
        "MOVE_DIFFERS",
        "A move between contracts that the two have not booked alike. It changes no total, only the contracts.",
        "Перенос долга между договорами отражён сторонами по-разному. Меняются только договоры, а не итог.",
    ),
}


def pair_postings(matched: MatchedPair, window: Window, *, unmatched: bool = False) -> PairPostings:
    return with_page(matched.figures, partial(items_shown, matched), window, unmatched=unmatched)


def with_page(
    figures: PairPostings,
    items_between: Callable[[int, int], Iterable[MatchItem]],
    window: Window,
    *,
    unmatched: bool,
) -> PairPostings:
    """The unmatched items are the first ones."""
    count = figures.unmatched_count if unmatched else figures.total
    items = items_between(window.offset, min(window.offset + window.limit, count))
    return figures.model_copy(update={"items": list(items), "total": count})


def items_shown(matched: MatchedPair, start: int, stop: int) -> Iterator[MatchItem]:
    return (_shown(matched, item) for item in matched.items.between(start, stop))


def _shown(matched: MatchedPair, item: Item) -> MatchItem:
    def postings(entries: Sequence[JournalEntry]) -> Iterator[ItemPosting]:
        for entry in entries:
            for movement, row in zip(entry.movements, entry.postings, strict=True):
                amount = movement.amount if item.kind is ItemEffect.DEBT else ZERO
                card = matched.cards[movement.document_id]
                yield ItemPosting(**dict(shown(card, row)), document_id=card.document_id, amount=amount)

    reason = _reason(matched, item)
    a_moved, b_moved = (None, None) if item.kind is ItemEffect.DEBT else map(amount_of, (item.a, item.b))
    return MatchItem(
        status=item.status,
        a_amount=item.change(item.a),
        b_amount=item.change(item.b),
        difference=item.difference,
        rule=item.rule,
        is_certain=item.is_certain and not _is_in_doubt(matched, item),
        note=note_on(matched, item),
        reason=reason.message,
        reason_ru=reason.russian,
        a_postings=list(postings(item.a)),
        b_postings=list(postings(item.b)),
        kind=item.kind,
        a_moved=a_moved,
        b_moved=b_moved and -b_moved,
        clears_opening=place_of(item) in matched.cleared,
        expected=matched.cleared.get(place_of(item)),
        facts=_facts(matched, item),
    )


def _is_in_doubt(matched: MatchedPair, item: Item) -> bool:
    return matched.may_lack_postings and item.status is not ItemStatus.MATCHED


def note_on(matched: MatchedPair, item: Item) -> Finding | None:
    if item.is_certain and _is_in_doubt(matched, item):
        return MAY_BE_MISSING()
    if place_of(item) in matched.cleared:
        return CLEARS_OPENING()
    if item.is_certain and item.kind in _ONE_SIDED and item.status is not ItemStatus.MATCHED:
        return _ONE_SIDED[item.kind]()
    return Wording(item.note, *_NOTES[item.note])() if item.note else None


def _reason(matched: MatchedPair, item: Item) -> Finding:
    """The same words whichever company is A, so that an explanation which holds only words finds its item."""
    sides = (matched.figures.entity_a_name, item.a), (matched.figures.entity_b_name, item.b)
    (a, of_a), (b, of_b) = sorted(sides, key=lambda side: (not side[1], side[0]))
    document = _title(of_a[0])
    if of_b:
        return BOTH(document=document, a=a, b=b, a_amount=_size(of_a), b_amount=_size(of_b))
    return ONLY(document=document, company=a, amount=_size(of_a))


def _facts(matched: MatchedPair, item: Item) -> ItemFacts | None:
    if not item.difference or place_of(item) in matched.cleared:
        return None
    sides = (matched.figures.entity_a_id, item.a), (matched.figures.entity_b_id, item.b)
    (entity_id, own), (_, other) = sorted(sides, key=lambda side: (not side[1], side[0]))
    return ItemFacts(
        document=_title(own[0]),
        date=own[0].day,
        legal_entity_id=entity_id,
        amount=amount_of(own) or ZERO,
        other_amount=amount_of(other),
    )


def _title(entry: JournalEntry) -> str:
    first = entry.postings[0]
    return heading_of(first.document)[:LONGEST_TITLE] or f"{first.date or ''}"


def _size(entries: Sequence[JournalEntry]) -> Finding | str:
    amount: Decimal | None = total([each.amount for entry in entries for each in entry.movements])
    return "?" if amount is None else in_words(abs(amount))
