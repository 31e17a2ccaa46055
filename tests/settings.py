"""The real settings, on a database that belongs to this run of the tests alone.

DATABASE_URL chooses PostgreSQL, as it does for the service.
"""

import os
import tempfile

for name in [name for name in os.environ if name.startswith("ESCALERA_")]:
    del os.environ[name]

_data = tempfile.TemporaryDirectory(prefix="escalera-tests-")
os.environ["ESCALERA_DATA"] = _data.name

from ladder.settings import *  # noqa: E402, F403
from ladder.settings.storage import DATABASES  # noqa: E402

ON_SQLITE = DATABASES["default"]["ENGINE"].endswith("sqlite3")
DATABASES["default"]["TEST"] = {
    "NAME": f"{_data.name}/test.sqlite3" if ON_SQLITE else f"escalera_test_{os.getpid()}"
}
DATABASES["default"]["CONN_MAX_AGE"] = 0
if ON_SQLITE:  # no test's rows need outlive the machine
    DATABASES["default"]["OPTIONS"]["init_command"] += " PRAGMA synchronous=OFF;"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or each test's client would first list every static file
