"""The map as text: as a seat sees it, or with its secrets."""

from collections.abc import Mapping, Sequence

from engine.state import Result

from .view import View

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


def with_secrets(view: View, hands: Sequence[Sequence[str]], result: Result | None) -> str:
    """From seat 0's view and both hands: a line for each country, and then one for each seat."""
    heading = f"Nine Nations, round {view['round']}: {view['phase']}"
    if result:
        heading += f", {result}"
    elif view["conflict"]:
        heading += f" in {view['conflict']}"
    elif view["phase"] not in ("first", "conflict"):
        heading += f", seat {view['mover']}"
    lines = [heading]
    for name, country in view["countries"].items():
        if country["claimed_by"]:
            lines.append(f"{name:8} claimed by seat {int(country['claimed_by'] == 'enemy')}")
        else:
            pile = " in the conflict pile" if name in view["conflict_pile"] else ""
            lines.append(f"{name:8}{country['mine']:2} v {country['enemy']:<2}{pile}".rstrip())
    for seat, supply in enumerate((view["supply"]["mine"], view["supply"]["enemy"])):
        lines.append(f"seat {seat}: {supply} in supply; {', '.join(hands[seat]) or 'no cards'}")
    return "\n".join(lines)
