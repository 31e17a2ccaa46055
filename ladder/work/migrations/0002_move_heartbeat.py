from django.db import migrations


class Migration(migrations.Migration):
    """Heartbeats belong to the matches app. No row is copied, as each is renewed within seconds."""

    dependencies = [("work", "0001_initial")]

    operations = [migrations.DeleteModel(name="Heartbeat")]
