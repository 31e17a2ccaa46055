from django.contrib.auth.models import AbstractUser
from django.db import models

HOUSE = "house"


class User(AbstractUser):
    deleted = models.BooleanField(default=False, help_text="Only its matches are left.")

    @property
    def is_house(self) -> bool:
        """Whether this is the account that owns the house bots. Nobody can sign in to it."""
        return self.username == HOUSE
