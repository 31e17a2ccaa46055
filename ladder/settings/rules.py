"""The limits and quotas of this site."""

from functools import partial

from bots.limits import Clock, Limits
from bots.uploads import UploadLimits
from ladder.settings import variables

MATCH_LIMITS = Limits(
    clock=variables.parsed(
        "ESCALERA_CLOCK",
        str(Clock()),
        partial(Clock.parse, load=variables.seconds("ESCALERA_LOAD_SECONDS", Clock().load)),
        "a bank and an increment in seconds, such as 10+0.05",
    ),
    memory_mb=variables.whole("ESCALERA_MEMORY_MB", Limits().memory_mb, least=256),
    output_kb=variables.whole("ESCALERA_OUTPUT_KB", Limits().output_kb),
)
UPLOAD_LIMITS = UploadLimits(
    upload_mb=variables.whole("ESCALERA_UPLOAD_MB", UploadLimits().upload_mb),
    unpacked_mb=variables.whole("ESCALERA_UNPACKED_MB", UploadLimits().unpacked_mb),
    files=variables.whole("ESCALERA_UPLOAD_FILES", UploadLimits().files),
)
# A request with a larger body is refused unread.
LARGEST_BODY = 64 * 2**10
UPLOAD_ROUTES = ["submissions:upload", "api:version-list", "assignments:unlisted"]
UPLOAD_ROUTES += ["classes:import", "classes:apply", "api:member-import"]
UPLOAD_ROUTES += ["editor:save", "editor:run", "editor:submit"]
# For those routes: room for the largest upload and the rest of its form.
FILE_UPLOAD_MAX_MEMORY_SIZE = (UPLOAD_LIMITS.upload_mb + 1) * 2**20

_sandbox = variables.choice("ESCALERA_SANDBOX", "auto", "landlock", "bubblewrap")
SANDBOX = None if _sandbox == "auto" else _sandbox

QUOTA_UPLOADS_A_DAY = variables.whole("ESCALERA_UPLOADS_A_DAY", 50)
QUOTA_ACTIVE_BOTS = variables.whole("ESCALERA_ACTIVE_BOTS", 5)
QUOTA_OPEN_CHALLENGES = variables.whole("ESCALERA_OPEN_CHALLENGES", 3, least=0)
QUOTA_CHALLENGE_PAIRS = variables.whole("ESCALERA_CHALLENGE_PAIRS", 500)

TABLES = variables.whole("ESCALERA_TABLES", 100, least=0)
TABLES_EACH = variables.whole("ESCALERA_TABLES_EACH", 3)
TABLE_IDLE_MINUTES = variables.whole("ESCALERA_TABLE_IDLE_MINUTES", 60)
KEEP_TABLE_DAYS = variables.whole("ESCALERA_KEEP_TABLE_DAYS", 0, least=0)

# None leaves it to the staff.
CONNECTED = variables.switch("ESCALERA_CONNECTED") if variables.text("ESCALERA_CONNECTED") else None
CONNECTED_SECONDS = variables.whole("ESCALERA_CONNECTED_SECONDS", 120)
CONNECTED_MATCHES = variables.whole("ESCALERA_CONNECTED_MATCHES", 20)

LADDER_REST_INTERVAL = variables.whole("ESCALERA_REST_INTERVAL", 25, least=0)

LUCK = variables.switch("ESCALERA_LUCK", default=True)

KEEP_OUTPUT_DAYS = variables.whole("ESCALERA_KEEP_OUTPUT_DAYS", 14, least=0)
KEEP_LADDER_LOG_DAYS = variables.whole("ESCALERA_KEEP_LADDER_LOG_DAYS", 0, least=0)
