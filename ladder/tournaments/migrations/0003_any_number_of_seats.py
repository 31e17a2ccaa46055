from typing import Any

from django.db import migrations, models


def list_players(apps: Any, schema_editor: Any) -> None:
    fixtures = apps.get_model("tournaments", "Fixture").objects
    fixtures = fixtures.using(schema_editor.connection.alias)
    changed = list(fixtures.select_related("first", "second", "winner"))
    for fixture in changed:
        fixture.players = [entry.seed for entry in (fixture.first, fixture.second) if entry]
        fixture.winners = [fixture.winner.seed] if fixture.winner else []
        if matches := fixture.wins + fixture.draws + fixture.losses:
            ahead = [[0, fixture.wins], [fixture.losses, 0]]
            fixture.stored_tally = {"matches": matches, "ahead": ahead}
    fixtures.bulk_update(changed, ["players", "winners", "stored_tally"], batch_size=100)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0002_withdrawals_and_disqualification")]

    operations = [
        migrations.AddField("tournament", "seats", models.PositiveSmallIntegerField(default=2)),
        migrations.AddField("tournament", "by_score", models.BooleanField(default=False)),
        migrations.AddField(
            "tournament",
            "common_seeds",
            models.JSONField(default=list, help_text="By score, the dice of every series."),
        ),
        migrations.AddField(
            "fixture", "players", models.JSONField(default=list, help_text="Its entries' seeds.")
        ),
        migrations.AddField(
            "fixture",
            "winners",
            models.JSONField(default=list, help_text="The seeds that won it, or that go on."),
        ),
        migrations.AddField(
            "fixture",
            "stored_tally",
            models.JSONField(default=dict, help_text="Kept once it is decided."),
        ),
        migrations.AddField(
            "entry",
            "plays_for",
            models.BigIntegerField(
                null=True, help_text="Its owner or their team, as at the start. Null for the house."
            ),
        ),
        migrations.RunPython(list_players),
    ]
