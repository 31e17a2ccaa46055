from typing import Any

from django.db import migrations, models


def let_bots_return_with_disabled_owners(apps: Any, _: object) -> None:
    """Release 1.0 kept no difference from a ban, and enabled them all with their owner."""
    bots = apps.get_model("roster", "Bot").objects
    bots.filter(disabled=True, owner__is_active=False).update(returns_with_owner=True)


class Migration(migrations.Migration):
    dependencies = [
        ("roster", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="bot",
            name="returns_with_owner",
            field=models.BooleanField(
                default=False, help_text="It is disabled only because its owner is."
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="entry",
            field=models.TextField(
                blank=True, help_text="The file that plays, as its author named it."
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="notices",
            field=models.JSONField(blank=True, default=list, help_text="How the upload was read."),
        ),
        migrations.RunPython(let_bots_return_with_disabled_owners, migrations.RunPython.noop),
    ]
