"""Account cards (карточка счета) printed from a company's postings, with their true answer.

card = account_card(group.books(buyer), period, "60", counterparty=seller)
data = write(card, "xlsx")
card.document().postings                  # what a right reading gives
write(cut_off(card)), write(retype(card, 3)), write(delete_posting(card, 3))
"""

from cli.generator.cards.card import Card, account_card, cut_off, delete_posting, pair_cards, retype
from cli.generator.cards.form import KAZAKH_CODES, CardForm

__all__ = [
    "KAZAKH_CODES",
    "Card",
    "CardForm",
    "account_card",
    "cut_off",
    "delete_posting",
    "pair_cards",
    "retype",
]
