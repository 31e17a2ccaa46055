from django.db import migrations


class Migration(migrations.Migration):
    """Apart from the one before, as PostgreSQL alters no table with checks of updates pending."""

    dependencies = [("tables", "0002_one_lease_and_any_seats")]

    operations = [migrations.RemoveField("table", "actor")]
