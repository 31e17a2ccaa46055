from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matches", "0001_initial")]

    operations = [
        migrations.RemoveIndex(model_name="pair", name="pair_queue"),
        migrations.RenameField(model_name="pair", old_name="turn", new_name="queue_position"),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(fields=["status", "lane", "queue_position"], name="pair_queue"),
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("name", models.CharField(max_length=300, primary_key=True, serialize=False)),
                (
                    "role",
                    models.CharField(
                        choices=[("worker", "Worker"), ("scheduler", "Scheduler")], max_length=10
                    ),
                ),
                (
                    "slots",
                    models.PositiveIntegerField(
                        default=0, help_text="Pairs that it plays at once."
                    ),
                ),
                ("sandbox", models.CharField(blank=True, max_length=20)),
                (
                    "problem",
                    models.TextField(blank=True, help_text="Why it has no sandbox, and the cure."),
                ),
                ("seen", models.DateTimeField()),
            ],
        ),
    ]
