from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def fit_again(apps: Any, schema_editor: Any) -> None:
    """A resting ladder would otherwise keep the ratings that its owners gave themselves."""
    apps.get_model("ratings", "Ladder").objects.update(fitted="")


class Migration(migrations.Migration):
    dependencies = [
        ("ratings", "0003_lease"),
        ("roster", "0002_notices_and_bans"),
    ]

    operations = [
        migrations.CreateModel(
            name="Discount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("game", models.CharField(db_index=True, max_length=40)),
                ("percent", models.PositiveSmallIntegerField(help_text="How much of it counts.")),
                (
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="roster.version",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="roster.version",
                    ),
                ),
            ],
        ),
        migrations.RunPython(fit_again, migrations.RunPython.noop),
    ]
