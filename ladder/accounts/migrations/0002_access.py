from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Access",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "private",
                    models.BooleanField(default=False, help_text="All reading needs an account."),
                ),
                (
                    "signup",
                    models.CharField(
                        choices=[
                            ("open", "Anyone"),
                            ("invite", "People with an invitation link"),
                            ("closed", "Nobody: staff make the accounts"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "access",
            },
        ),
    ]
