from django.db import migrations


class Migration(migrations.Migration):
    """Apart from 0003, as PostgreSQL alters no table whose rows changed in the same transaction."""

    dependencies = [("tournaments", "0003_any_number_of_seats")]

    operations = [
        migrations.RemoveField("fixture", name)
        for name in ("first", "second", "winner", "wins", "draws", "losses")
    ]
