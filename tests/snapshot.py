"""Rows that are made once through the services, and copied in for each test."""

import pickle

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction

APPS = ("campaigns", "characters", "combat")


class Snapshot:
    def __init__(self, make):
        """Keeps what `make` returns and writes, and leaves the database empty again."""
        with transaction.atomic(), connection.cursor() as cursor:
            self.made = pickle.dumps(make())
            self.inserts = {
                model: insert for model in _models() if (insert := _insert(cursor, model))
            }
            transaction.set_rollback(True)

    def restored(self):
        with connection.cursor() as cursor:
            for statement, rows in self.inserts.values():
                cursor.executemany(statement, rows)
            for statement in connection.ops.sequence_reset_sql(no_style(), self.inserts):
                cursor.execute(statement)
        return pickle.loads(self.made)


def _models():
    for app in APPS:
        yield from apps.get_app_config(app).get_models(include_auto_created=True)


def _insert(cursor, model):
    table = model._meta.db_table
    cursor.execute(f"SELECT * FROM {table} ORDER BY 1")
    places = ", ".join(["%s"] * len(cursor.description))
    return (rows := cursor.fetchall()) and (f"INSERT INTO {table} VALUES ({places})", rows)
