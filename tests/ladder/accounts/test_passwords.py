from django.contrib.auth.hashers import PBKDF2PasswordHasher

from ladder import settings as real
from tests.support import make


def test_an_old_password_works_and_becomes_argon2(db, client, settings):
    settings.PASSWORD_HASHERS = real.PASSWORD_HASHERS
    user = make.user("author")
    user.password = PBKDF2PasswordHasher().encode(make.PASSWORD, "salt" * 6, iterations=1000)
    user.save()
    answer = client.post("/accounts/login/", {"login": "author", "password": make.PASSWORD})
    assert answer.status_code == 302
    user.refresh_from_db()
    assert user.password.startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")
