"""Where every pair may need a person's figure, the largest pairs get a finding each, and one more stands for the rest.

Two hundred companies have 19,900 pairs, so an estimate and its working are made only for those that are listed.
"""

from collections.abc import Callable, Iterable
from decimal import Decimal

from msgspec import Struct

from domain.consolidation.journal import Journal, Reach
from domain.consolidation.views import WantedReport
from domain.consolidation.working import worded
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Wording

LISTED = 100


class Question(Struct):
    # The money in doubt, without a sign.
    amount: Decimal
    # Blocks with the pair's own finding.
    ask: Callable[[], None]


def ask_the_largest(
    journal: Journal,
    questions: list[Question],
    of_the_rest: Wording,
    reaches: Iterable[Reach],
    reports: Iterable[WantedReport] = (),
) -> None:
    """Empties `questions`. `of_the_rest` takes `count` and `amount`. `reaches` and `reports` are those of them all."""
    ordered = sorted(questions, key=lambda each: each.amount, reverse=True)
    questions.clear()
    for question in ordered[:LISTED]:
        question.ask()
    if rest := ordered[LISTED:]:
        amount = sum((each.amount for each in rest), ZERO)
        told, wanted = worded(of_the_rest, count=len(rest), amount=amount), tuple(reports)
        for unknown, accounts in reaches:
            journal.block(told, accounts, unknown, amount=amount or None, reports=wanted)
