"""The account card as a type of document."""

from domain.account_cards.against_books import AGAINST_BOOKS
from domain.account_cards.mapping import map_card
from domain.account_cards.rows import POSTINGS
from domain.model.document_type import DocumentType

CARDS = DocumentType(map_card, rows=POSTINGS, cross_check=AGAINST_BOOKS)
