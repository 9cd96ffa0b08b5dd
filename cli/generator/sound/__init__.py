"""A sound group over two years, with every report that it sends and the true statements.

    group = sound_group(seed=1)                           # or sound_group(1, {"minority", "stock"})
    end = group.quarters[1].end
    for sheet in group.sheets(end, Habits(span="month")):
        upload(sheet.company, sheet.name, write(sheet.report))
    group.statements(group.companies[0], end).balance_sheet["1230"]
    group.group_statements(end).profit_and_loss["PROFIT_NCI"]
    group.with_fault("negative_cash").fault.company

The true figures use no code of the product, so they can judge it.

Three companies always trade with outsiders, pay wages and taxes, depreciate, borrow from a bank, and close each month
and year. Any of `features.py` can be switched on alone. The rules are model-made, and no accountant has reviewed them.
"""

from cli.generator.sound.chart import ITEMS_OF_91
from cli.generator.sound.exports import Habits, Sheet
from cli.generator.sound.faults import Fault
from cli.generator.sound.features import EVERYDAY, EVERYTHING, FOR_CONSOLIDATION, FOR_STATEMENTS
from cli.generator.sound.group import SoundGroup
from cli.generator.sound.invention import sound_group
from cli.generator.sound.one_company import DEFERRED_TAX_PERCENT
from cli.generator.sound.statements import Statements

__all__ = [
    "DEFERRED_TAX_PERCENT",
    "EVERYDAY",
    "EVERYTHING",
    "FOR_CONSOLIDATION",
    "FOR_STATEMENTS",
    "ITEMS_OF_91",
    "Fault",
    "Habits",
    "Sheet",
    "SoundGroup",
    "Statements",
    "sound_group",
]
