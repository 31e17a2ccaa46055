from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ratings", "0002_luck_repeats_and_rules"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="ladder",
            name="busy_until",
        ),
        migrations.AddField(
            model_name="ladder",
            name="lease",
            field=models.UUIDField(null=True),
        ),
        migrations.AddField(
            model_name="ladder",
            name="lease_expires",
            field=models.DateTimeField(null=True),
        ),
    ]
