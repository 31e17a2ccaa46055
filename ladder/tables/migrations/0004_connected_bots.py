import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("roster", "0004_connected_bots"),
        ("tables", "0003_no_single_actor"),
    ]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="connected",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="roster.connectedbot",
            ),
        ),
        migrations.AddField(
            model_name="table",
            name="kind",
            field=models.CharField(
                choices=[
                    ("friendly", "At a table, unrated"),
                    ("rated", "Rated for the connected bot"),
                    ("challenge", "A challenge, unrated"),
                ],
                default="friendly",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="table",
            name="on_the_clock",
            field=models.BooleanField(default=False, help_text="A connected bot is to act."),
        ),
        migrations.AddField(
            model_name="table",
            name="ticked",
            field=models.DateTimeField(
                help_text="When that clock last counted a second.", null=True
            ),
        ),
    ]
