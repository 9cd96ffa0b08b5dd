"""Small reports typed by hand, for the layouts that the generator does not print."""

from recognizer.recognize import recognize

SIDES = "Дебет;Кредит;Дебет;Кредит;Дебет;Кредит"
GROUPS = "Сальдо на начало периода;;Обороты за период;;Сальдо на конец периода;"
TITLE = "Оборотно-сальдовая ведомость по счету 60 за 2025 г."


def report(body, fields=("Счет", "Контрагенты", "Договоры"), title=TITLE):
    """CSV text. The lines of `body` are separated by `|` or line breaks; `name=100` is a credit of 100."""
    header = [f"{fields[0]};{GROUPS}", f"{''.join(fields[1:2])};{SIDES}", *fields[2:]]
    lines = [line for line in body.replace("|", "\n").splitlines() if line.strip()]
    return "\n".join([title, *header, *map(_row, lines)]) + "\n"


def _row(line):
    name, equals, amount = line.partition("=")
    return f"{name};;;;{amount};;{amount}" if equals else line


def read(text):
    return recognize(text.encode(), "осв.csv").result


def document(text):
    (only,) = read(text).documents
    return only


def outline(found):
    """The tree as `60 >Бета >>Договор`."""
    heads = [row for row in found.rows if row.data_type == found.rows[0].data_type]
    return " ".join(">" * row.level + (row.name or "_") for row in heads)


def codes(findings):
    return [finding.code for finding in findings]


def places(findings):
    return [(finding.code, finding.row_number) for finding in findings]
