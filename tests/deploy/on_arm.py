"""The sandbox alone, on 64-bit ARM."""

import json
import shutil
import sys

from engine import load_game
from tests.bots.sandbox.modules import module
from tests.bots.sandbox.trespasser import ATTEMPTS
from tests.deploy import disks
from tests.deploy.guest import ARM, say

BOARD = ARM
INIT = """#!/bin/busybox sh
export PATH=/usr/sbin:/usr/bin:/sbin:/bin
# Landlock needs a real mount for a root, and the kernel's first file system is none.
if [ ! -e /moved ]; then
  busybox mkdir /new && busybox mount -t tmpfs -o mode=755 root /new
  for each in /*; do [ $each = /new ] || busybox cp -a $each /new; done
  : >/new/moved
  exec busybox switch_root /new /init
fi
mkdir -p /proc /sys /dev /run /mnt /tmp
mount -t proc proc /proc
mount -t sysfs sys /sys
mount -t devtmpfs dev /dev
ldconfig
busybox depmod
for module in virtio_pci virtio_console virtio_blk virtio-rng crc32c_generic ext4; do
  busybox modprobe $module
done
busybox ip link set lo up
until [ -e /dev/vport*p1 ]; do sleep 1; done
qemu-ga --path /dev/vport*p1 --statedir /run
"""


@disks.cached
def arm_machine(folder, init):
    """Packages are only unpacked, since their scripts cannot run here. It all lives in memory."""
    root = folder / "root"
    packages = "python3 libseccomp2 libstdc++6 tzdata libc-bin bash dash coreutils mount busybox"
    disks.debian(
        *(root, "bookworm", f"{packages} qemu-guest-agent linux-image-cloud-arm64"),
        *("--variant=extract", "--architectures=arm64"),
    )
    shutil.move(next(root.glob("boot/vmlinuz-*")), folder / "kernel")
    disks.compile_all(root / "usr/lib/python3.11")
    (root / "init").write_text(init)
    (root / "init").chmod(0o755)
    disks.run("sh", "-c", "find . | cpio --quiet --create --format=newc >../initrd", cwd=root)
    shutil.rmtree(root)


def machine():
    return arm_machine(INIT)


def pack(luggage):
    disks.copy_checkout(luggage / "escalera")
    for wheel in disks.our_wheels("aarch64").glob("*.whl"):
        disks.run(sys.executable, "-m", "zipfile", "--extract", wheel, luggage / "packages")
    for package in ("bots", "engine", "ladder"):
        disks.compile_all(luggage / "escalera" / package)
    (luggage / "bot.py").write_text("import numpy\ndef act(turn):\n    return turn.actions[-1]\n")
    (luggage / "bot.wasm").write_bytes(module())


def python(guest, words):
    settings = "PYTHONPATH=/mnt/escalera:/mnt/packages SECRET_KEY=secret ESCALERA_LOAD_SECONDS=120"
    return guest.sh(f"cd $(mktemp -d); {settings} python3 {words}")


def install(guest):
    """Its packages are used where they lie."""


def check(guest):
    bots = "/mnt/bot.py /mnt/bot.wasm"
    python(guest, f"-m ladder.cli play vanguard {bots} --clock 300+2 --log /tmp/log.json")
    result = json.loads(guest.sh("cat /tmp/log.json"))["result"]
    assert result["reason"] in load_game("vanguard").reasons, result
    say("A Python bot and a WebAssembly bot played a match to its end")

    def worked(mode):
        tries = json.loads(python(guest, f"/mnt/escalera/tests/bots/sandbox/trial.py {mode}"))
        return {name for name, outcome in tries.items() if outcome in ("worked", True)}

    assert (outside := worked("unconfined")) == {*ATTEMPTS, "changed"}, outside
    assert not (inside := worked("landlock")), inside
    say(f"Possible outside the sandbox, and refused in it: all {len(ATTEMPTS)} tries")


def logs(guest):
    return guest.sh("busybox dmesg")
