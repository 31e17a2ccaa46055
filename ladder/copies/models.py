import hashlib
import json
import os

from django.conf import settings
from django.db import models
from django.utils.crypto import constant_time_compare, salted_hmac

from engine import openspiel


def has_key() -> bool:
    """Whether this process has the site's own secret key. A worker may run without it."""
    given = os.environ.get("ESCALERA_SECRET_KEY", "").strip()
    return bool(given) or os.access(settings.SECRET_KEY_FILE, os.R_OK)


class Copy(models.Model):
    """A game's files under one number of its rules. It is code, so it loads only if it is signed.

    No page, API or admin may write one.
    """

    game = models.CharField(max_length=40)
    rules = models.PositiveSmallIntegerField()
    entry = models.TextField(help_text="The file or folder that is loaded, or an openspiel:NAME.")
    target = models.TextField(blank=True, help_text="The entry point of an installed game.")
    sha256 = models.CharField(max_length=64, help_text="Of its files, as for a bundle.")
    packed = models.BinaryField()
    fingerprint = models.CharField(max_length=16, help_text="How it plays.")
    signature = models.CharField(max_length=64)

    class Meta:
        ordering = ["game", "rules"]
        constraints = [models.UniqueConstraint(fields=["game", "rules"], name="one_copy_a_number")]

    def __str__(self) -> str:
        return f"{self.game}, rules {self.rules}"

    @property
    def is_code(self) -> bool:
        """A variant, and the name of one of OpenSpiel's games, are only data."""
        return not (self.entry.startswith(openspiel.PREFIX) or self.entry.lower().endswith(".json"))

    @property
    def is_signed(self) -> bool:
        return constant_time_compare(self.signature, self._our_signature())

    def sign(self) -> None:
        self.signature = self._our_signature()

    def _our_signature(self) -> str:
        about = [self.game, self.rules, self.entry, self.target, self.sha256, self.fingerprint]
        signed = json.dumps([*about, hashlib.sha256(self.packed).hexdigest()])
        return salted_hmac("a copy of a game", signed, algorithm="sha256").hexdigest()
