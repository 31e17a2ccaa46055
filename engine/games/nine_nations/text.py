"""The map as a seat sees it, in a terminal."""

from collections.abc import Mapping, Sequence

from engine.games.nine_nations.view import View

_CLAIMS = {"mine": "claimed by you", "enemy": "claimed by the enemy"}


def text(neighbours: Mapping[str, Sequence[str]], view: View) -> str:
    """A line for each country, and then the supplies and the cards."""
    countries = view["countries"]
    width = max(map(len, countries)) + 3
    lines = [f"{'':{width}}  You  Enemy  Borders"]
    for name, country in countries.items():
        label = f"{'*' if name in view['conflict_pile'] else ' '} {name}"
        if country["claimed_by"]:
            lines.append(f"{label:{width}}  {_CLAIMS[country['claimed_by']]}")
        else:
            borders = " ".join(n for n in neighbours[name] if not countries[n]["claimed_by"])
            units = f"{country['mine'] or '.':>3}  {country['enemy'] or '.':>5}"
            lines.append(f"{label:{width}}  {units}  {borders}".rstrip())
    supply = view["supply"]
    lines.append(f"{'  supply':{width}}  {supply['mine']:3}  {supply['enemy']:5}")
    lines.append("* may be drawn for the next conflict")
    lines.append(f"Your cards: {', '.join(view['hand']) or 'none yet'}")
    if view["enemy_known"]:
        lines.append(f"The enemy must hold: {', '.join(view['enemy_known'])}")
    return "\n".join(lines)
