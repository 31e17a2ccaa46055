from typing import Any

from django.db import migrations, models
from django.db.models import OuterRef, Subquery


def keep_names(apps: Any, schema_editor: Any) -> None:
    version = apps.get_model("roster", "Version")._base_manager.filter(pk=OuterRef("version"))
    entries = apps.get_model("tournaments", "Entry").objects.using(schema_editor.connection.alias)
    entries.filter(tournament__ended__isnull=False).update(
        name=Subquery(version.values("bot__name")),
        owner=Subquery(version.values("bot__owner__username")),
    )


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0004_drop_first_and_second")]

    operations = [
        migrations.AddField(
            "entry", "name", models.CharField(blank=True, db_default="", default="", max_length=40)
        ),
        migrations.AddField(
            "entry", "owner", models.CharField(blank=True, db_default="", default="", max_length=30)
        ),
        migrations.RunPython(keep_names, migrations.RunPython.noop),
    ]
