"""Bringing a project of an older format up to the present one."""

from workbench.store import backups, format_1, schema
from workbench.store.database import Database

_STEPS = {1: format_1.to_format_2}


def migrate(database: Database, writable: bool) -> None:
    """In one transaction, after a backup. A reader has a snapshot, so the file stays as it is."""
    if (version := database.version) == schema.VERSION:
        return
    if writable:
        backups.keep_old_format(database)
    with database.transaction() as sql:
        for step in range(version, schema.VERSION):
            _STEPS[step](sql)
        sql.execute(f"PRAGMA user_version = {schema.VERSION}")
