"""An emulated machine with no network card. Commands reach it through QEMU's guest agent."""

import base64
import json
import random
import socket
import subprocess
import time
from contextlib import contextmanager

from tests.deploy import disks

PATIENCE = 1800  # seconds, for any one step: emulation is ten to fifty times slower than a machine
# Each is an emulator, and the name of its console.
PC = "qemu-system-x86_64 -machine q35 -cpu Nehalem", "ttyS0"
ARM = "qemu-system-aarch64 -machine virt -cpu cortex-a72", "ttyAMA0"
# Docker loads its own AppArmor profile. The service would compile a hundred others.
QUICKER = "quiet mitigations=off init_on_alloc=0 systemd.mask=apparmor.service"
STARTED = time.monotonic()


class Failed(Exception):
    """A command in the guest failed."""


def say(words):
    print(f"{time.monotonic() - STARTED:5.0f} s  {words}", flush=True)


def until(condition, what):
    """Its first true answer. A command that fails counts as a false one."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            if answer := condition():
                return answer
        except (Failed, OSError) as error:
            answer = error
        assert time.monotonic() < deadline, f"Gave up waiting for {what}: {answer}"
        time.sleep(10)


class Guest:
    def __init__(self, folder):
        self.folder = folder

    def _ask(self, command, **arguments):
        request = {"execute": command, "arguments": arguments, "id": random.getrandbits(31)}
        with socket.socket(socket.AF_UNIX) as agent:
            agent.connect(str(self.folder / "agent"))
            agent.settimeout(20 if command == "guest-ping" else 300)
            agent.sendall(json.dumps(request).encode() + b"\n")
            for answer in map(json.loads, agent.makefile()):
                if answer.get("id") == request["id"]:  # others answer what we gave up on
                    if "error" in answer:
                        raise Failed(answer["error"])
                    return answer["return"]
        raise ConnectionError("The guest has stopped.")

    def sh(self, script, stdin=b""):
        """Runs it as root, and gives what it printed."""
        pid = self._ask(
            "guest-exec",
            path="/usr/bin/timeout",
            arg=[str(PATIENCE), "bash", "-eo", "pipefail", "-c", script],
            env=["HOME=/root", "PATH=/usr/sbin:/usr/bin:/sbin:/bin"],
            **{"capture-output": True},
            **({"input-data": base64.b64encode(stdin).decode()} if stdin else {}),
        )["pid"]
        started = time.monotonic()
        while not (done := self._ask("guest-exec-status", pid=pid))["exited"]:
            time.sleep(min(15, 0.5 + (time.monotonic() - started) / 4))  # to ask costs it time
        out, err = (base64.b64decode(done.get(f"{n}-data", "")).decode() for n in ("out", "err"))
        if done.get("exitcode") != 0:
            raise Failed(f"{script}\n{out}{err}")
        return out.strip()

    def wait_for_boot(self, after=""):
        def booted():
            self._ask("guest-ping")
            return self.boot_id() != after

        until(booted, "the guest to boot")

    def boot_id(self):
        return self.sh("cat /proc/sys/kernel/random/boot_id")

    def reboot(self):
        before = self.boot_id()
        self.sh("systemd-run --on-active=3 --timer-property=AccuracySec=1 systemctl reboot")
        self.wait_for_boot(after=before)


@contextmanager
def booted(folder, machine, board):
    """A fresh copy of that machine. It finds the files of `folder`/luggage in /mnt."""
    disks.run("mke2fs", "-q", "-t", "ext4", "-d", folder / "luggage", folder / "luggage.img", "4G")
    qemu, console = board
    drives = [folder / "luggage.img", *machine.glob("disk")]
    command = [
        *qemu.split(),
        *("-accel", "tcg", "-smp", "2", "-m", "6G", "-nic", "none", "-display", "none"),
        *("-kernel", machine / "kernel", "-initrd", machine / "initrd"),
        *("-append", f"root=/dev/vdb rw console={console} {QUICKER}"),
        *("-serial", f"file:{folder}/console.log", "-device", "virtio-rng-pci"),
        *("-chardev", f"socket,id=agent,path={folder}/agent,server=on,wait=off"),
        *("-device", "virtio-serial-pci"),
        *("-device", "virtserialport,chardev=agent,name=org.qemu.guest_agent.0"),
    ]
    for drive in drives:
        command += ["-drive", f"file={drive},format=raw,if=virtio,snapshot=on"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as process:
        try:
            guest = Guest(folder)
            guest.wait_for_boot()
            say(f"Booted {guest.sh('mount /dev/vda /mnt; uname -srm')}")
            yield guest
        finally:
            process.terminate()
