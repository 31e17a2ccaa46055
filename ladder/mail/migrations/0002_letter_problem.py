from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("mail", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="letter",
            name="problem",
            field=models.TextField(db_default="", help_text="Why the last attempt failed."),
        ),
    ]
