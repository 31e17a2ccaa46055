"""Runs what is in deploy/ in emulated machines, one after another: `make test-deploy`.

It needs Python 3.11 on Debian, root, and the packages mmdebstrap, cpio, qemu-system-x86 and
qemu-system-arm. The guests have no network, so all that they install is fetched first.
"""

import argparse
import tempfile
from pathlib import Path

from tests.deploy import disks, on_arm, with_docker, with_systemd
from tests.deploy.guest import booted, say

TRIALS = {"docker": with_docker, "systemd": with_systemd, "arm": on_arm}


def run(name, folder):
    trial = TRIALS[name]
    say(f"Preparing the guest for {name}")
    (folder / "luggage").mkdir()
    trial.pack(folder / "luggage")
    with booted(folder, trial.machine(), trial.BOARD) as guest:
        try:
            trial.install(guest)
            trial.check(guest)
        finally:
            (log := disks.CACHE / f"{name}.log").write_text(trial.logs(guest))
            say(f"Its logs are in {log}")
    say(f"Passed: {name}")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", choices=TRIALS)
only = parser.parse_args().only
for name in [only] if only else TRIALS:
    with tempfile.TemporaryDirectory() as folder:
        run(name, Path(folder))
