from typing import Any

from django.db import migrations, models
from django.db.models import OuterRef


def fill_sides(apps: Any, schema_editor: Any) -> None:
    series = apps.get_model("matches", "Series").objects.filter(pk=OuterRef("series"))
    apps.get_model("challenges", "Challenge").objects.using(schema_editor.connection.alias).update(
        version=series.values("first"), opponent=series.values("second")
    )


def side(*, null: bool) -> Any:
    return models.ForeignKey("roster.version", models.PROTECT, null=null, related_name="+")


class Migration(migrations.Migration):
    dependencies = [("challenges", "0002_cancel_reason"), ("matches", "0003_luck_and_digest")]
    run_before = [("matches", "0004_lineups_and_finishes")]

    operations = [
        migrations.AddField("challenge", "version", side(null=True)),
        migrations.AddField("challenge", "opponent", side(null=True)),
        migrations.AddField("challenge", "seats", models.PositiveSmallIntegerField(default=2)),
        migrations.AddField("challenge", "by_score", models.BooleanField(default=False)),
        migrations.RunPython(fill_sides),
        migrations.AlterField("challenge", "version", side(null=False)),
        migrations.AlterField("challenge", "opponent", side(null=False)),
    ]
