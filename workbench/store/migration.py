"""Bringing a project of an older format up to the present one."""

from workbench.store import backups, format_1, schema
from workbench.store.database import Database

_STEPS = {1: format_1.to_format_2}


def migrate(database: Database, writable: bool) -> None:
    """In one transaction, after a backup. A reader migrates a private copy and not the file."""
    if (version := database.version) == schema.VERSION:
        return
    if writable:
        backups.keep_old_format(database)
    else:
        database.switch_to_copy()
    with database.transaction() as sql:
        for step in range(version, schema.VERSION):
            _STEPS[step](sql)
        sql.execute(f"PRAGMA user_version = {schema.VERSION}")
