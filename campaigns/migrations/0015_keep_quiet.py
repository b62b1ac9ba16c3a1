"""Whoever had turned a channel off gets none of the newer kinds of notice by it."""

from typing import Any

from django.db import migrations

OLD = ("turn", "test", "choice", "deadline")
NEW = ("whisper", "mention", "post", "reveal", "returned", "prompt")


def keep_quiet(apps: Any, schema_editor: Any) -> None:
    for member in apps.get_model("campaigns", "Membership").objects.all():
        more = [
            f"{kind} {channel}"
            for channel in ("app", "email", "discord")
            if all(f"{old} {channel}" in member.muted for old in OLD)
            for kind in NEW
        ]
        if more:
            member.muted = sorted({*member.muted, *more})
            member.save(update_fields=["muted"])


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0014_being_told")]

    operations = [migrations.RunPython(keep_quiet, migrations.RunPython.noop)]
