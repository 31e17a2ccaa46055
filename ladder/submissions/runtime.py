"""The Python and the numpy that bots get on this site."""

import platform
from importlib.metadata import version

RUNTIME = {"python": platform.python_version(), "numpy": version("numpy")}
