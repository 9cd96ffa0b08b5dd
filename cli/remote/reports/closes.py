"""What blocks a sign-off, and the periods that were signed."""

from collections.abc import Callable

from cli.remote.reports.printed import Item, PrintedReport, day, messages, money, text, version_label
from cli.remote.reports.request import (
    PERIOD_OPTIONS,
    Entity,
    Export,
    Reports,
    Request,
)
from domain.kernel.errors import NotFound
from domain.kernel.findings import Wording
from domain.kernel.tables import Value

commands = Reports()

NOT_SIGNED = Wording(
    "NOT_FOUND",
    "The period that ends on {end} is not signed. Name a reopened close with --version.",
    "Период, заканчивающийся {end}, не подписан. Прежнюю версию укажите в --version.",
)
NO_SUCH_VERSION = Wording(
    "NOT_FOUND",
    "The period that ends on {end} has no close of version {version}.",
    "У периода, заканчивающегося {end}, нет версии {version}.",
)
_ALL_POINTS = 100_000


def _id_of_close(asked: Request) -> str:
    """The version that was asked for, or else the one that stands. Raises NotFound."""
    end, version = asked.end, asked.version
    for close in asked.client.whole("/closes", period_end=end)["items"]:
        if close["version"] == version or (version is None and close["status"] == "SIGNED"):
            return str(close["id"])
    raise NotFound(NO_SUCH_VERSION(end=end, version=version) if version else NOT_SIGNED(end=end))


def close_label(close: Item) -> str:
    return f"{close['period_end']}, {version_label(close)}"


@commands.report()
def checklist(asked: Request, entity: Entity = None) -> PrintedReport:
    """The steps of the close, with every blocker, remark and waiver."""
    answer = asked.client.get(
        "/checklist", period_end=asked.end, entity_id=asked.company(entity), limit=_ALL_POINTS
    )
    notes = []
    for step in answer["steps"]:
        for kind in ("blocker", "remark"):
            for point in step[f"{kind}s"]:
                notes.append(
                    f"{step['step']}, {kind}: {point['code']}: {point['message']} {point['advice'] or ''}".strip()
                )
                notes += [f"  and so {line}" for line in messages(point["consequences"])]
    for waiver in answer["waivers"]:
        notes.append(
            f"Waived by {waiver['author']} ({waiver['reason']}): {waiver['code']}: {waiver['message']}"
        )
    if answer["digest"] and not answer["close"]:
        notes.append(f"Digest: {answer['digest']}")
    columns = {
        "Step": text("step"),
        "Status": text("status"),
        "Blockers": text("blocker_count"),
        "Remarks": text("remark_count"),
        "Waived": text("waived_count"),
    }
    return PrintedReport(f"The close of {asked.end}", answer, columns, notes, answer["steps"])


@commands.report(without=PERIOD_OPTIONS)
def closes(asked: Request) -> PrintedReport:
    """The signed periods, with every version."""
    return PrintedReport(
        "Closes",
        asked.client.whole("/closes"),
        {
            "Period end": day("period_end"),
            "Version": text("version"),
            "Status": text("status"),
            "Signed": day("signed_at"),
            "By": text("signed_by_email"),
            "Forced": lambda close: (close["reason"] or "yes") if close["forced"] else "",
            "Reopened": day("reopened_at"),
            "Why": text("reopen_reason"),
            "Open points": lambda close: (
                (len(close["blockers"]) or "yes") if close["has_open_points"] else ""
            ),
            "Stale": lambda close: "yes" if close["is_stale"] else "",
        },
    )


@commands.report(without=["live"])
def changes(asked: Request) -> PrintedReport:
    """What a close changed against its version before."""
    answer = asked.client.get(f"/closes/{_id_of_close(asked)}/changes")

    def figure(when: str, side: str) -> Callable[[Item], Value]:
        """An account that one version lacks has nothing on it there."""
        return lambda item: money(when, "consolidated", side)(item) if item[when] else ""

    figures = {
        f"{side.capitalize()} {when}": figure(when, side)
        for when in ("before", "after")
        for side in ("debit", "credit")
    }
    return PrintedReport(
        f"Consolidated balances that changed from {close_label(answer['before'])} to {close_label(answer['after'])}",
        answer,
        {"Account": text("account"), **figures, "Name": text("name")},
        [
            *(
                f"Document {how}: {document['file_name']}"
                for how in ("added", "removed", "remapped")
                for document in answer[f"documents_{how}"]
            ),
            *(
                f"Books changed: {each['name']}, {len(each['accounts'])} account(s)"
                for each in answer["books"]
            ),
            *(
                f"Pair changed: {each['entity_a_name']} and {each['entity_b_name']}"
                for each in answer["pairs"]
            ),
            *(
                f"Adjustment {how}: {adjustment['description']}"
                for how in ("added", "removed")
                for adjustment in answer[f"adjustments_{how}"]
            ),
        ],
        answer["consolidation"],
    )


@commands.report(formats=["zip"], without=["live", "form"])
def pack(asked: Request) -> Export:
    """The auditor's zip of a signed period."""
    return Export(f"/closes/{_id_of_close(asked)}/pack")
