"""A ladder of equal bots, for the benchmarks that need matches without end."""

from tests.support.site import Site

_CODE = """
from bots.bundle import Bundle
from ladder.roster import versions
Version.objects.update(status="standby")
bundle = Bundle({{"bot.py": {source!r}.encode()}})
for number in range({bots}):
    owner = User.objects.create_user(f"owner{{number}}")
    bot = Bot.objects.create(owner=owner, game="vanguard", name="copy")
    versions.make_active(versions.add(bot, bundle.sha256, bundle.pack()))
"""


def fill_with_copies(site: Site, source: str, bots: int) -> None:
    """Copies of one Vanguard bot take the house's place, each with an owner of its own."""
    site.python(_CODE.format(source=source, bots=bots))
