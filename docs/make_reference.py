"""`make docs` runs this to write `docs/reference/` from the code. To change a line there, change its source."""

import ast
import csv
import inspect
import re
from collections import defaultdict
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from unittest.mock import Mock

import typer

import cli.main
from api.app import create_app
from domain.closes.codes import Effect, rules
from domain.directory.classes import SettlementClass, standard_rules
from domain.kernel.findings import Wording
from infra.settings import ENV_PREFIX, OTHER_VARIABLES, Settings

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "docs/reference"

# A package that is not here is listed under its own name.
SUBJECTS = {
    "recognizer": "Reading a file",
    "domain.documents": "Uploads and documents",
    "domain.filing": "Versions and corrections",
    "domain.directory": "Companies, accounts and users",
    "domain.books": "The books",
    "domain.statements": "Statements",
    "domain.reconciliation": "Reconciliation",
    "domain.consolidation": "Consolidation",
    "domain.closes": "Signing",
    "domain.operations": "Verifying",
    "domain.kernel": "Any request",
    "api": "Any request",
}


def page(title, source, introduction, sections):
    head = [f"<!-- `make docs` writes this page from {source}. -->", f"# {title}", introduction]
    return "\n\n".join([*head, *sections]) + "\n"


def table(header, rows):
    lines = [row_of(header), "|---" * len(header) + "|"]
    lines += [row_of(row) for row in rows]
    return "\n".join(lines)


def row_of(cells):
    return "| " + " | ".join(one_line(cell).replace("|", r"\|") for cell in cells) + " |"


def one_line(text):
    return " ".join((text or "").split())


def quoted(names):
    return ", ".join(f"`{name}`" for name in names)


def declared_wordings(path):
    """Those that the module assigns to a name, alone or as the values of a dict, and not those that it imports."""
    source = path.read_text(encoding="utf-8")
    if "Wording(" not in source:
        return
    module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    for name in re.findall(r"^(\w+)(?::.*)? = ", source, re.MULTILINE):
        value = getattr(module, name, None)
        for each in value.values() if isinstance(value, dict) else [value]:
            if isinstance(each, Wording) and each.code:
                yield each


def codes():
    subjects = {title: set() for title in SUBJECTS.values()}
    for top in ("api", "domain", "recognizer"):
        for path in sorted((ROOT / top).rglob("*.py")):
            package = f"domain.{path.relative_to(ROOT).parts[1]}" if top == "domain" else top
            title = SUBJECTS.get(package) or package.removeprefix("domain.").capitalize()
            for wording in declared_wordings(path):
                message = re.sub(r"\{(\w+)[^}]*\}", r"{\1}", wording.en)
                subjects.setdefault(title, set()).add((f"`{wording.code}`", message))
    return page(
        "Codes",
        "each `Wording` in the code",
        "Findings, refusals and audit records, with their English messages. Programs should match on the code.",
        [
            blockers_and_remarks(),
            *(
                f"## {title}\n\n{table(('Code', 'Message'), sorted(rows))}"
                for title, rows in subjects.items()
            ),
        ],
    )


def blockers_and_remarks():
    def having(effect):
        return quoted(sorted(code for code, rule in rules().items() if rule.effect is effect))

    rows = [
        ("Remarks", having(Effect.REMARK)),
        ("Block until the document is confirmed", having(Effect.UNTIL_CONFIRMED)),
        ("Block until mended or waived", f"{having(Effect.BLOCKS)}, and any code of another parser"),
    ]
    return f"## Blockers and remarks\n\n{table(('For a signature', 'Codes'), rows)}"


def routes():
    by_tag = defaultdict(list)
    for path, methods in create_app(Mock(probes={})).openapi()["paths"].items():
        for method, route in methods.items():
            query = [each for each in route.get("parameters", ()) if each["in"] == "query"]
            takes = [f"**`{each['name']}`**" for each in query if each["required"]]
            takes += [f"`{each['name']}`" for each in query if not each["required"]]
            does = route.get("description") or f"{route['summary'].capitalize()}."
            by_tag[route["tags"][-1]].append((f"`{method.upper()} {path}`", ", ".join(takes), does))
    return page(
        "Routes",
        "the routes' docstrings",
        "Required parameters are in bold. `/openapi.json` describes every parameter, body and field, and\n"
        "[Reading the API](../reading-the-api.md) has the conventions.",
        [
            f"## {tag.capitalize()}\n\n{table(('Route', 'Query', 'Does'), rows)}"
            for tag, rows in by_tag.items()
        ],
    )


def names_of(parameter):
    if parameter.param_type_name == "argument":
        return [parameter.name.upper()]
    return [*parameter.opts, *parameter.secondary_opts]


def option_row(parameter):
    default = parameter.default or ""
    if isinstance(parameter.show_default, str):
        default = parameter.show_default
    meaning = parameter.help or ""
    if choices := getattr(parameter.type_descriptor.annotation, "__members__", None):
        meaning += f" One of {quoted(choice.value for choice in choices.values())}."
    return quoted(names_of(parameter)), "on" if default is True else str(default), meaning


def command_section(name, command):
    """A group's commands share one table of options."""
    parts = [f"## oborotka {name}", one_line(command.help)]
    parameters, inner_rows = list(command.params), []
    for inner_name, inner in getattr(command, "commands", {}).items():
        parameters += inner.params
        inner_rows.append((f"`{inner_name}`", quoted(names_of(each)[0] for each in inner.params), inner.help))
    if inner_rows:
        parts.append(table(("Command", "Takes", "Does"), inner_rows))
    options = [row for row in dict.fromkeys(map(option_row, parameters)) if any(row[1:])]
    if options:
        parts.append(table(("Option", "Default", "Meaning"), options))
    return "\n\n".join(parts)


def commands():
    return page(
        "Commands",
        "the commands' help",
        "Exit code 1 is a refusal, an outage or a failed check; 2 is a wrong option or setting.",
        [command_section(*each) for each in typer.main.get_command(cli.main.app).commands.items()],
    )


def settings():
    """Raises KeyError for a setting that has no docstring under it."""
    meanings = {}
    for field, below in pairwise(ast.parse(inspect.getsource(Settings)).body[0].body):
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr):
            meanings[field.target.id] = below.value.value
    rows = []
    for name, field in Settings.model_fields.items():
        default = str(field.default).lower() if isinstance(field.default, bool) else field.default
        shown = "" if default in (None, "") else f"`{default}`"
        rows.append((f"`{ENV_PREFIX}{name.upper()}`", shown, meanings[name]))
    rows += [(f"`{name}`", "", meaning) for name, meaning in OTHER_VARIABLES.items()]
    return page(
        "Settings",
        "infra/settings.py",
        "Every command reads these environment variables, and an empty one counts as unset. A wrong value or an\n"
        "unknown `OBOROTKA_*` name stops it with exit code 2. Secrets are blanked in logs and messages.",
        [table(("Variable", "Default", "Meaning"), rows)],
    )


def accounts():
    classes = []
    for kind in (*SettlementClass, None):
        listed = [account for account, its_class in standard_rules().items() if its_class is kind]
        classes.append((f"`{kind}`" if kind else "none", ", ".join(listed)))
    lines = []
    with (ROOT / "domain/statements/lines.csv").open(encoding="utf-8") as file:
        for line in csv.DictReader(file):
            lines.append((line["code"], line["name_en"], line["part_of"], line["accounts"]))
    return page(
        "Accounts",
        "classes.csv and lines.csv",
        "The standard tables, model-labelled from the chart of Бухгалтерия 3.0. An admin can change both.",
        [
            "## Classes of settlements",
            "A sub-account takes the nearest class above it. An `INVESTMENT` is no debt. Neither is what has no class:\n"
            "VAT, a lessee's future payments, interest on instalments, and 58.04. In a report without sub-accounts,\n"
            "58 is `LOAN` and 76 is `OTHER`, with a warning.",
            table(("Class", "Accounts"), classes),
            "## Lines of the statements",
            "[The table of lines](../statements.md#the-table-of-lines) explains the words after a code.",
            table(("Line", "Name", "Part of", "Takes"), lines),
        ],
    )


PAGES = (accounts, codes, commands, routes, settings)

if __name__ == "__main__":
    for write in PAGES:
        (REFERENCE / f"{write.__name__}.md").write_text(write(), encoding="utf-8")
