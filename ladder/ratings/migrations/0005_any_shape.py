import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ratings", "0004_discounts"),
        ("roster", "0002_notices_and_bans"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="standing",
            options={
                "ordering": [
                    models.OrderBy(models.F("elo"), descending=True, nulls_last=True),
                    models.OrderBy(models.F("score"), descending=True, nulls_last=True),
                    "id",
                ]
            },
        ),
        migrations.RenameField(
            model_name="rating",
            old_name="charted_elo",
            new_name="charted",
        ),
        migrations.AddField(
            model_name="rating",
            name="score",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="rating",
            name="score_high",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="rating",
            name="score_low",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="ratingpoint",
            name="score",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="ratingpoint",
            name="score_high",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="ratingpoint",
            name="score_low",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="standing",
            name="score",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="standing",
            name="score_high",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="standing",
            name="score_low",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="tally",
            name="points_squared",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="tally",
            name="shared",
            field=models.FloatField(default=0),
        ),
        migrations.AlterField(
            model_name="rating",
            name="elo",
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name="rating",
            name="elo_high",
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name="rating",
            name="elo_low",
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name="ratingpoint",
            name="elo",
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name="ratingpoint",
            name="elo_high",
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name="ratingpoint",
            name="elo_low",
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name="standing",
            name="elo",
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name="standing",
            name="elo_high",
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name="standing",
            name="elo_low",
            field=models.FloatField(null=True),
        ),
        migrations.CreateModel(
            name="ScoreTally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("game", models.CharField(db_index=True, max_length=40)),
                ("rules", models.PositiveSmallIntegerField(default=1)),
                (
                    "rivals",
                    models.CharField(
                        blank=True, help_text="Ids, with spaces between.", max_length=140
                    ),
                ),
                ("matches", models.PositiveIntegerField(default=0)),
                ("seeds", models.PositiveIntegerField(default=0)),
                ("total", models.FloatField(default=0)),
                ("squares", models.FloatField(default=0)),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="roster.version",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "score tallies",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("version", "rivals", "rules"), name="one_score_tally_a_lineup"
                    )
                ],
            },
        ),
    ]
