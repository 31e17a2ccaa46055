from typing import Any

from django.db import migrations, models
from django.db.models import Case, F, When
from django.db.models.functions import JSONArray

# Every seat starts in first place, which PostgreSQL need not write, so only half are rewritten.
LOSERS = """
UPDATE matches_seat SET
    place = 2,
    forfeit = CASE
        WHEN played.reason IN ('illegal', 'timeout', 'crash', 'memory') THEN played.reason ELSE ''
    END
FROM matches_match AS played
WHERE played.id = match_id AND played.winner = 1 - number
"""
UNFINISHED = """
UPDATE matches_seat SET place = NULL
WHERE match_id IN (SELECT id FROM matches_match WHERE status <> 'finished')
"""


def fill_lineups(apps: Any, schema_editor: Any) -> None:
    apps.get_model("matches", "Pair").objects.using(schema_editor.connection.alias).update(
        version_ids=JSONArray("first", "second"),
        checked=Case(When(kind="check", then=F("first"))),
    )


class Migration(migrations.Migration):
    dependencies = [("matches", "0003_luck_and_digest")]

    operations = [
        migrations.AddField(
            "seat",
            "place",
            models.PositiveSmallIntegerField(
                default=1, help_text="Null until the match ends.", null=True
            ),
            preserve_default=False,
        ),
        migrations.AddField("seat", "score", models.FloatField(null=True)),
        migrations.AddField("seat", "forfeit", models.CharField(blank=True, max_length=20)),
        migrations.AddField("seat", "counts", models.BooleanField(default=True)),
        migrations.RunSQL([LOSERS, UNFINISHED]),
        migrations.RemoveField("pair", "first_seconds"),
        migrations.RemoveField("pair", "second_seconds"),
        migrations.AddField(
            "pair",
            "version_ids",
            models.JSONField(default=list, help_text="Its lineup. One may stand in it twice."),
        ),
        migrations.AddField(
            "pair",
            "checked",
            models.ForeignKey(
                "roster.version",
                models.PROTECT,
                help_text="Only in a check.",
                null=True,
                related_name="+",
            ),
        ),
        migrations.AddField(
            "pair",
            "opponent",
            models.PositiveSmallIntegerField(default=1, help_text="A place in the lineup."),
        ),
        migrations.RunPython(fill_lineups),
        migrations.RemoveField("pair", "first"),
        migrations.RemoveField("pair", "second"),
        migrations.RemoveField("series", "first"),
        migrations.RemoveField("series", "second"),
    ]
