from django.contrib.auth.hashers import Argon2PasswordHasher


class Argon2(Argon2PasswordHasher):
    """Argon2id at a cost that lets a whole class sign in at once. Django's own takes 100 MB."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1
