"""Import paths of earlier releases. They keep working through this one table."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

# A module that is gone, and the modules that hold its names now. The first that has a name gives it.
MOVED: dict[str, tuple[str, ...]] = {
    "cli.client": ("cli.remote.client",),
    "cli.collector": ("cli.runtime.collector",),
    "cli.contracts": ("cli.commands.contracts",),
    "cli.dead_letters": ("cli.maintenance.dead_letters",),
    "cli.directory": ("cli.commands.directory",),
    "cli.ingest": ("cli.commands.ingest",),
    "cli.ingestion": ("cli.remote.uploads",),
    "cli.installation": ("cli.maintenance.migrate",),
    "cli.operations": (
        *(f"cli.commands.{name}" for name in ("dlq", "purge", "status", "verify")),
        "cli.main",
    ),
    "cli.parse": ("cli.commands.parse",),
    "cli.processes": ("cli.commands.api", "cli.commands.migrate", "cli.commands.worker"),
    "cli.purging": ("cli.maintenance.purge",),
    "cli.remapping": ("cli.maintenance.replay_processes",),
    "cli.replay": ("cli.commands.replay",),
    "cli.replaying": ("cli.maintenance.replay",),
    "cli.running": ("cli.runtime.terminal",),
    "cli.serving": ("cli.runtime.serving",),
    "cli.stack.conda": ("cli.programs.conda",),
    "cli.stack.programs": ("cli.programs.install",),
    "cli.stages": ("cli.runtime.stages",),
    "cli.startup": ("cli.runtime.startup",),
    "cli.status": ("cli.maintenance.status",),
    "cli.up": ("cli.commands.up",),
    "cli.users": ("cli.commands.users",),
    "cli.verifying": ("cli.maintenance.verify",),
    "cli.wiring": ("cli.runtime.wiring",),
    "cli.worker": ("cli.runtime.worker",),
    "domain.access": ("domain.model.access",),
    "domain.agents": ("domain.model.agents",),
    "domain.audit": ("domain.model.audit",),
    "domain.cards": ("domain.model.cards",),
    "domain.census": ("domain.model.census",),
    "domain.changes": ("domain.model.changes",),
    "domain.dead_letters": ("domain.model.dead_letters",),
    "domain.directory": ("domain.model.directory",),
    "domain.documents": ("domain.model.documents", "domain.osv.entry"),
    "domain.errors": ("domain.model.errors",),
    "domain.files": ("domain.model.files",),
    "domain.findings": ("domain.model.findings",),
    "domain.flat_table": ("domain.osv.flat_table",),
    "domain.leaves": ("domain.osv.leaves",),
    "domain.lists": ("domain.model.lists",),
    "domain.mapping": ("domain.model.mapping",),
    "domain.messages": ("domain.model.messages",),
    "domain.names": ("domain.model.names",),
    "domain.object_keys": ("domain.model.object_keys",),
    "domain.periods": ("domain.model.periods",),
    "domain.placement": ("domain.model.placement",),
    "domain.recognition": ("domain.model.recognition",),
    "domain.versions": ("domain.model.versions",),
    "streams.offsets": ("streams.faust_patches.offsets",),
    "streams.transport": ("streams.faust_patches.transport",),
}


class _OldPaths(MetaPathFinder, Loader):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(fullname, self) if fullname in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        homes = [import_module(name) for name in MOVED[module.__name__]]
        if len(homes) == 1:
            # The very module, so that whoever patches the old path patches the code that runs.
            sys.modules[module.__name__] = homes[0]
            return
        for home in reversed(homes):
            vars(module).update({name: value for name, value in vars(home).items() if name[:2] != "__"})


def install() -> None:
    sys.meta_path.append(_OldPaths())
