"""Django's settings, all read from the environment. docs/settings.md lists the variables."""

from ladder.settings.api import *  # noqa: F403
from ladder.settings.core import *  # noqa: F403
from ladder.settings.rules import *  # noqa: F403
from ladder.settings.school import *  # noqa: F403
from ladder.settings.site import *  # noqa: F403
from ladder.settings.storage import *  # noqa: F403
