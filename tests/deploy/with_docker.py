"""Our Dockerfile and compose file, on stand-ins for the four images that they would pull."""

import shutil

from tests.deploy import disks, visit
from tests.deploy.guest import PC, say

BOARD = PC
PACKAGES = "docker.io docker-cli docker-compose docker-buildx apparmor iptables ca-certificates"
IMAGES = {"python": "python3-venv python-is-python3", "servers": "postgresql-15 redis-server caddy"}
# To import all their files would take longer than the rest. So each image gets a layer with next
# to nothing, and its files are mounted over that.
STAND_INS = """
stand_in() {
  tar -cC /mnt/$1 etc/hostname --transform "s/.*/$1/" | docker import "${@:3}" - $2 \\
    --change 'ENV PATH=/usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8'
  mount --bind /mnt/$1 "$(docker inspect --format '{{.GraphDriver.Data.UpperDir}}' $2)"
}
stand_in python python:3.11-slim-bookworm
stand_in servers redis:7 \\
  --change 'ENTRYPOINT ["sh", "-c", "exec \\"$@\\" --protected-mode no", "-"]'
stand_in servers caddy:2 --change 'ENV XDG_DATA_HOME=/data'
stand_in servers postgres:15 --change 'ENTRYPOINT ["/postgres.sh"]'
"""


def machine():
    return disks.machine("trixie", PACKAGES)


def pack(luggage):
    disks.copy_checkout(luggage / "escalera")
    for name, packages in IMAGES.items():
        (luggage / name).mkdir()
        files = disks.image(packages) / "files.tar"
        disks.run("tar", "--numeric-owner", "-xf", files, "-C", luggage / name)
    shutil.copytree(disks.our_wheels("x86_64"), luggage / "python/wheels")
    shutil.copy(disks.HERE / "pip.conf", luggage / "python/etc")
    shutil.copy(disks.HERE / "postgres.sh", luggage / "servers")


def sh(guest, script, stdin=b""):
    return guest.sh(f"cd /mnt/escalera/deploy; {script}", stdin)


def install(guest):
    guest.sh(f"systemctl start docker\n{STAND_INS}")
    say(guest.sh("docker --version; docker compose version").replace("\n", ", "))
    sh(guest, "cp ../tests/deploy/compose.override.yaml .")
    for line in visit.commands_under("**With Docker.**")[1:]:
        sh(guest, line)
        if "fill it in" in line:
            visit.fill_in(guest, "/mnt/escalera/deploy/.env")
    say("Followed the manual: the image is built, and the compose file runs")


def check(guest):
    def address(service):
        template = "{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}"
        return guest.sh(f"docker inspect --format '{template}' deploy-{service}-1")

    site = visit.Visitor(guest, "/var/lib/docker/volumes/deploy_certificates/_data")
    guest.sh("docker exec -i deploy-postgres-1 psql -1U escalera", visit.REST_THE_SLOW_HOUSE_BOTS)
    site.wait_for_health()
    site.set_up(sh(guest, "docker compose logs web"))
    bot = visit.trespasser(process=1, database=address("postgres"), redis=address("redis"))
    site.rate_two_confined_bots(bot, guest.sh("docker exec -i deploy-worker-1 python -", bot))
    guest.sh("docker exec deploy-worker-1 escalera doctor")
    say("The worker passes its health check")
    sh(guest, "\n".join(visit.commands_under("With Docker, the file goes to")))
    say(f"Made a backup of {sh(guest, 'stat -c %s backups/site.backup')} bytes")


def logs(guest):
    return sh(guest, "docker compose ps --all; docker compose logs")
