"""Models, message contracts, pure rules, ports and use cases. No SQL, driver or framework."""

from domain import old_paths

old_paths.install()
