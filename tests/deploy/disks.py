"""What the guests are made of: Debian's packages and our wheels, from this machine's own sources.

Each part is built once and kept in CACHE, under a name that changes with what went into it.
"""

import functools
import hashlib
import inspect
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

import platformdirs

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
CACHE = platformdirs.user_cache_path("escalera-guests")
# Over half of the files in our dependencies: their tests, translations and type stubs.
NEVER_READ = re.compile(r"^(numpy|scipy)/(.*/)?tests/|/locale/(?!en/)\w+/LC_MESSAGES/|\.pyi$")


def run(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def cached(build):
    """Turn `build(folder, *arguments)` into a function of the arguments that gives the folder."""

    @functools.wraps(build)
    def folder_of(*arguments):
        key = hashlib.sha256(repr((inspect.getsource(build), arguments)).encode()).hexdigest()
        folder = CACHE / f"{build.__name__}-{key[:12]}"
        if not folder.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
                unfinished = Path(scratch, "part")
                unfinished.mkdir()
                build(unfinished, *arguments)
                unfinished.rename(folder)
        return folder

    return folder_of


def debian(target, suite, packages, *options):
    mirror = run(
        *("apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian")
    ).split()[0]
    run(
        *("unshare", "--mount"),  # so that an interrupted run leaves nothing mounted
        *("mmdebstrap", "--quiet", "--variant=minbase", f"--include={packages}", *options),
        *("--aptopt=Acquire::Check-Valid-Until false", suite, target, mirror),
    )


@cached
def machine(folder, suite, packages):
    """A disk with systemd, and the kernel that boots it."""
    root = folder / "root"
    basics = "systemd-sysv udev dbus kmod linux-image-cloud-amd64 qemu-guest-agent curl iproute2"
    debian(root, suite, f"{basics} {packages}")
    (root / "etc/hostname").write_text("guest\n")
    (root / "etc/hosts").write_text("127.0.0.1 localhost guest\n")
    (root / "etc/resolv.conf").write_text("")
    shutil.copy(next(root.glob("boot/vmlinuz-*")), folder / "kernel")
    shutil.copy(next(root.glob("boot/initrd.img-*")), folder / "initrd")
    run("mke2fs", "-q", "-t", "ext4", "-d", root, folder / "disk", "16G")
    shutil.rmtree(root)


@cached
def image(folder, packages):
    """The files of a stand-in for a public image."""
    unread = [f"--dpkgopt=path-exclude=/usr/share/{name}/*" for name in ("doc", "man", "locale")]
    debian(folder / "files.tar", "bookworm", packages, *unread)


@cached
def wheels(folder, processor, requirements, constraints):
    """Wheels for Python 3.11, unzipped and with their bytecode, which a guest is slow to make."""
    if sys.version_info[:2] != (3, 11):
        sys.exit("The guests have Python 3.11, so their bytecode needs it too.")
    (folder / "constraints.txt").write_text(constraints)
    run(
        *(sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:"),
        *(f"--platform=manylinux_2_{glibc}_{processor}" for glibc in range(17, 37)),
        *(f"--platform=manylinux{year}_{processor}" for year in (1, 2010, 2014)),
        *("--dest", folder, "-c", folder / "constraints.txt", *requirements),
    )
    for wheel in folder.glob("*.whl"):
        with tempfile.TemporaryDirectory() as files:
            run(sys.executable, "-m", "zipfile", "--extract", wheel, files)
            compile_all(files)
            with zipfile.ZipFile(wheel, "w") as archive:
                for file in filter(Path.is_file, Path(files).rglob("*")):
                    if not NEVER_READ.search(name := str(file.relative_to(files))):
                        archive.write(file, name)


def compile_all(folder):
    run(sys.executable, "-m", "compileall", "-q", "--invalidation-mode=unchecked-hash", folder)


def our_wheels(processor):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    requirements = project["project"]["dependencies"] + project["build-system"]["requires"]
    requirements.append("async-timeout")  # which redis needs on Debian's Python, 3.11.2
    return wheels(processor, requirements, (ROOT / "constraints.txt").read_text())


def copy_checkout(target):
    listed = run("git", "ls-files", "--cached", "--others", "--exclude-standard", "-z", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, target / name)
