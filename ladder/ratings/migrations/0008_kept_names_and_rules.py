from typing import Any

from django.db import migrations, models
from django.db.models import OuterRef, Subquery


def keep_names(apps: Any, schema_editor: Any) -> None:
    version = apps.get_model("roster", "Version")._base_manager.filter(pk=OuterRef("version"))
    apps.get_model("ratings", "Standing").objects.using(schema_editor.connection.alias).update(
        name=Subquery(version.values("bot__name")),
        owner=Subquery(version.values("bot__owner__username")),
    )


def find_rules(apps: Any, schema_editor: Any) -> None:
    """A season had the rules of the last ladder match before it closed."""
    database = schema_editor.connection.alias
    rated = apps.get_model("matches", "Match").objects.using(database).filter(kind="ladder")
    for season in apps.get_model("ratings", "Season").objects.using(database).all():
        before = rated.filter(game=season.game, finished__lte=season.closed_at).order_by("-id")
        season.rules = before.values_list("pair__rules", flat=True).first() or 1
        season.save(update_fields=["rules"])


class Migration(migrations.Migration):
    dependencies = [("ratings", "0007_connected_bots"), ("matches", "0001_initial")]

    operations = [
        migrations.AddField(
            "season",
            "rules",
            models.PositiveSmallIntegerField(default=1, help_text="The version that was rated."),
        ),
        migrations.AddField(
            "standing",
            "name",
            models.CharField(blank=True, db_default="", default="", max_length=40),
        ),
        migrations.AddField(
            "standing",
            "owner",
            models.CharField(blank=True, db_default="", default="", max_length=30),
        ),
        migrations.RunPython(keep_names, migrations.RunPython.noop),
        migrations.RunPython(find_rules, migrations.RunPython.noop),
    ]
