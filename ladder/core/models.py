"""What the site briefly remembers about the forms that it was sent."""

from django.db import models
from django.utils import timezone


class SentForm(models.Model):
    """A browser's latest form and the answer to it, for `repeats`."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    browser = models.CharField(max_length=64, db_index=True)
    sent = models.DateTimeField(default=timezone.now)
    location = models.TextField(blank=True, help_text="Where it led. Empty while it is at work.")
    cookies = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"form sent at {self.sent}"


class KeptForm(models.Model):
    """What was typed into a form that could not be acted on, for `kept_forms`."""

    key = models.CharField(max_length=64, unique=True)
    page = models.TextField(help_text="The path of the page that the form was on.")
    fields = models.TextField(help_text="As a query string.")
    complete = models.BooleanField(help_text="False if a file or a huge text was left out.")
    sent = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"form kept for {self.page}"
