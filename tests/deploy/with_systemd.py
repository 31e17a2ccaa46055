"""Our units, installed by the manual's own commands, with a reboot and a late database."""

import shutil

from tests.deploy import disks, visit
from tests.deploy.guest import PC, say, until

BOARD = PC
CLUSTER = "postgresql@15-main"


def machine():
    return disks.machine("bookworm", "python3-venv postgresql redis-server caddy")


def pack(luggage):
    disks.copy_checkout(luggage / "escalera")
    shutil.copytree(disks.our_wheels("x86_64"), luggage / "wheels")


def install(guest):
    guest.sh("ln -s /mnt/wheels /wheels; cp /mnt/escalera/tests/deploy/pip.conf /etc")
    # It took another port if the machine that made the disk has a PostgreSQL of its own.
    guest.sh(f"pg_conftool 15 main set port 5432; systemctl restart {CLUSTER}")
    for line in visit.commands_under("**With systemd**"):
        guest.sh(f"cd /mnt/escalera; {line}")
        if "fill it in" in line:
            visit.fill_in(guest, "/etc/escalera/env")
        if "write your address" in line:
            guest.sh(f"sed -i 's|{{$ESCALERA_SITE_URL}}|{visit.URL}|' /etc/caddy/Caddyfile")
    say(f"Followed the manual, on {guest.sh('systemctl --version').splitlines()[0]}")


def check(guest):
    site = visit.Visitor(guest, "/var/lib/caddy/.local/share")
    until(lambda: is_migrated(guest), "the migration")
    guest.sh("runuser -u escalera -- psql -1", visit.REST_THE_SLOW_HOUSE_BOTS)
    site.wait_for_health()
    site.set_up(guest.sh("journalctl -u escalera-web"))
    web = guest.sh("systemctl show --value -p MainPID escalera-web")
    bot = visit.trespasser(process=web, database="127.0.0.1", redis="127.0.0.1")
    like_the_worker = "-p User=escalera -p EnvironmentFile=/etc/escalera/env"
    unconfined = guest.sh(f"systemd-run --quiet --pipe {like_the_worker} python3 -", bot)
    site.rate_two_confined_bots(bot, unconfined)
    see_the_proxy_hang_up_first(guest, site)

    guest.sh(f"systemctl mask {CLUSTER}")
    guest.reboot()
    until(lambda: "Failed" in guest.sh("journalctl -b -u escalera-migrate"), "migrate to fail")
    until(lambda: site.status("/") == 503, "the site to say that it has no database")
    say("Rebooted without the database: pages answer 503")
    guest.sh(f"systemctl unmask {CLUSTER}; systemctl start {CLUSTER}")
    site.see_play_go_on()
    until(lambda: is_migrated(guest), "the migration")


def is_migrated(guest):
    state = guest.sh("systemctl show --value -p ActiveState -p Result escalera-migrate")
    return set(state.split()) == {"inactive", "success"}


def see_the_proxy_hang_up_first(guest, site):
    """If the site did, a request sent just then would get a 502."""

    def ports_of_the_proxy(state):
        return set(guest.sh(f"ss -Htn state {state} dport 8000 | awk '{{print $3}}'").split())

    site.status("/healthz")
    assert (idle := ports_of_the_proxy("established"))
    until(lambda: not ports_of_the_proxy("established"), "the idle connections to close")
    assert idle & ports_of_the_proxy("time-wait")  # the state of whichever end closed first
    say("The proxy closed its idle connection before the site did")


def logs(guest):
    return guest.sh("journalctl -u 'escalera-*' -u caddy")
