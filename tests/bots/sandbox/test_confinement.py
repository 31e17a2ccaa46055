"""Each forbidden thing, tried under each sandbox and as each user, and unconfined as a control."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.bots.sandbox.playing import KINDS, require

if sys.platform != "linux":
    pytest.skip("The sandbox needs Linux.", allow_module_level=True)

from tests.bots.sandbox.trespasser import ATTEMPTS, CALLS

NOBODY = 65534
USERS = ["root", "ordinary"] if os.geteuid() == 0 else ["ordinary"]
AS_NOBODY = {"user": NOBODY, "group": NOBODY, "extra_groups": []}


def python_for_nobody():
    name = f"python3.{sys.version_info.minor}"
    for python in (os.path.realpath(sys.executable), f"/usr/bin/{name}", f"/usr/local/bin/{name}"):
        try:
            subprocess.run([python, "-c", "import ctypes"], check=True, cwd="/", **AS_NOBODY)
        except (OSError, subprocess.CalledProcessError):
            continue
        return python
    return pytest.skip(f"There is no {name} that an ordinary user can run.")


def install_in(library):
    """A copy of the product that any user can read, wherever the checkout is."""
    litter = shutil.ignore_patterns("tests", "*.pyi")
    for name in ("bots", "engine", "numpy", "msgspec", "landlock"):
        package = Path(find_spec(name).origin).parent
        for folder in filter(Path.exists, (package, package.with_suffix(".libs"))):
            shutil.copytree(folder, library / folder.name, ignore=litter)
    (library / "ladder").mkdir()
    shutil.copy(find_spec("ladder").origin, library / "ladder")
    here = Path(__file__).parent
    for file in (find_spec("pyseccomp").origin, here / "trial.py", here / "trespasser.py"):
        shutil.copy(file, library)
    for path in (library, *library.rglob("*")):
        path.chmod(0o755)


@pytest.fixture(scope="module")
def outcomes():
    require()
    with tempfile.TemporaryDirectory() as library:
        install_in(Path(library))

        @cache
        def run(user, mode):
            require(mode if mode in KINDS else None)
            demote = user == "ordinary" and os.geteuid() == 0
            python = python_for_nobody() if demote else sys.executable
            with tempfile.TemporaryDirectory() as home:
                if demote:
                    os.chown(home, NOBODY, NOBODY)
                return json.loads(
                    subprocess.check_output(
                        [python, Path(library, "trial.py"), mode],
                        env={"PATH": os.environ["PATH"], "TMPDIR": home, "SECRET_KEY": "secret"},
                        cwd=home,
                        **(AS_NOBODY if demote else {}),
                    )
                )

        yield run


def which_worked(outcomes):
    return {name for name in ATTEMPTS if outcomes[name] == "worked"}


@pytest.mark.parametrize("user", USERS)
def test_every_attempt_works_unconfined(outcomes, user):
    control = outcomes(user, "unconfined")
    assert control == dict.fromkeys(ATTEMPTS, "worked") | {"changed": True}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("user", USERS)
def test_no_attempt_works_in_the_sandbox_and_no_file_changes(outcomes, user, kind):
    assert which_worked(outcomes(user, kind)) == set()
    assert not outcomes(user, kind)["changed"]


@pytest.mark.parametrize("user", USERS)
def test_seccomp_alone_closes_every_gap_that_an_older_landlock_leaves(outcomes, user):
    alone = outcomes(user, "seccomp")
    assert which_worked(alone) == set(ATTEMPTS) - set(CALLS)
    assert not alone["changed"]
