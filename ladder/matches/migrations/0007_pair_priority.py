from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matches", "0006_heartbeat_rules")]

    operations = [
        migrations.RemoveIndex(model_name="pair", name="pair_queue"),
        migrations.RenameField(model_name="pair", old_name="lane", new_name="priority"),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(fields=["status", "priority", "queue_position"], name="pair_queue"),
        ),
    ]
