from typing import Any

from django.db import migrations, models


def note_who_is_to_act(apps: Any, schema_editor: Any) -> None:
    tables = apps.get_model("tables", "Table").objects.using(schema_editor.connection.alias)
    for actor in (0, 1):
        its_turn = tables.filter(actor=actor)
        its_turn.update(waiting_for=[actor])
        its_turn.filter(seats__number=actor, seats__version__isnull=False).update(
            waits_for_bot=True
        )


def note_places(apps: Any, schema_editor: Any) -> None:
    tables = apps.get_model("tables", "Table").objects.using(schema_editor.connection.alias)
    for winner, places in ((0, [1, 2]), (1, [2, 1]), (None, [1, 1])):
        tables.filter(status="finished", winner=winner).update(places=places)


class Migration(migrations.Migration):
    dependencies = [("tables", "0001_initial")]

    operations = [
        migrations.RemoveField("seat", "faults"),
        migrations.RemoveField("seat", "lease"),
        migrations.RemoveField("seat", "lease_expires"),
        migrations.AddField("table", "lease", models.UUIDField(null=True)),
        migrations.AddField("table", "lease_expires", models.DateTimeField(null=True)),
        migrations.AddField(
            "table",
            "faults",
            models.PositiveSmallIntegerField(default=0, help_text="Tries at running its bots."),
        ),
        migrations.AddField(
            "table",
            "idle_seconds",
            models.PositiveIntegerField(default=0, help_text="Since then, with the site up."),
        ),
        migrations.AddField(
            "table",
            "waiting_for",
            models.JSONField(default=list, help_text="The seats that are to act."),
        ),
        migrations.AddField("table", "waits_for_bot", models.BooleanField(default=False)),
        migrations.AddField(
            "table",
            "places",
            models.JSONField(null=True, help_text="Each seat's, once it is finished."),
        ),
        migrations.AddField(
            "table",
            "scores",
            models.JSONField(null=True, help_text="Likewise, if the game gave any."),
        ),
        migrations.AddField(
            "seat",
            "left",
            models.BooleanField(default=False, help_text="A stand-in plays on for this person."),
        ),
        migrations.RunPython(note_who_is_to_act, migrations.RunPython.noop),
        migrations.RunPython(note_places, migrations.RunPython.noop),
    ]
