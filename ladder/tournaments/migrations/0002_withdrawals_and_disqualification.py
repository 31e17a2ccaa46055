from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("roster", "0001_initial"),
        ("tournaments", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="disqualified",
            field=models.BooleanField(
                db_default=False, default=False, help_text="Its bot was disabled before the end."
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="withdrawn",
            field=models.ManyToManyField(
                help_text="Bots that 'Enter every active bot' leaves out.",
                related_name="+",
                to="roster.bot",
            ),
        ),
    ]
