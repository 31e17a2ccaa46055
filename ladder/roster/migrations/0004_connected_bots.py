import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("roster", "0003_unlisted"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ConnectedBot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("game", models.CharField(db_index=True, max_length=40)),
                ("name", models.CharField(max_length=40)),
                ("disabled", models.BooleanField(default=False)),
                (
                    "connection",
                    models.UUIDField(help_text="Of its one client.", null=True, unique=True),
                ),
                ("seen", models.DateTimeField(null=True)),
                (
                    "queued",
                    models.DateTimeField(
                        help_text="Since when it has waited for a match.", null=True
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("owner", "game", "name"), name="one_connected_bot_a_name"
                    )
                ],
            },
        ),
    ]
