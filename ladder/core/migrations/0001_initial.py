import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="KeptForm",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64, unique=True)),
                ("page", models.TextField(help_text="The path of the page that the form was on.")),
                ("fields", models.TextField(help_text="As a query string.")),
                (
                    "complete",
                    models.BooleanField(help_text="False if a file or a huge text was left out."),
                ),
                ("sent", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="SentForm",
            fields=[
                ("fingerprint", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("browser", models.CharField(db_index=True, max_length=64)),
                ("sent", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "location",
                    models.TextField(
                        blank=True, help_text="Where it led. Empty while it is at work."
                    ),
                ),
                ("cookies", models.JSONField(default=list)),
            ],
        ),
    ]
