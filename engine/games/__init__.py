"""The games that come with Escalera."""

from engine.games import nine_nations, vanguard

# Every released version stays here, since stored logs must verify for good.
BUILT_IN = (vanguard.GAME, nine_nations.GAME)
BUILT_IN_NAMES = tuple(dict.fromkeys(game.name for game in BUILT_IN))
