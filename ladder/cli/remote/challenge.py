"""`escalera challenge`."""

import json
import math
import re
import time
from contextlib import closing
from typing import Annotated, Any

import typer

from ladder.cli import arguments
from ladder.cli.remote.client import Site, pauses, version_name
from ladder.cli.remote.credentials import required_login
from ladder.cli.terminal import INTERRUPTED, Failure, Unusable, progress, say
from ladder.cli.words import (
    ELO,
    LEAD,
    Record,
    lead_in_words,
    luck_in_words,
    say_repeats,
    verdict_in_words,
)
from ladder.ratings.maths.sequential import GAIN

Answer = dict[str, Any]

_FIELDS = ("id", "status", "version", "opponent", "wins", "draws", "losses", "luck", "url")
_BOT = re.compile(r"(?s)(?:(?P<owner>[^/]+)/)?(?P<name>.+?)(?:(?::v?| v)(?P<number>\d{1,9}))?")
_HOUSE = "house"


def challenge(
    game: Annotated[str, typer.Argument(metavar="GAME", help="One of the site's games.")],
    mine: Annotated[
        str,
        typer.Argument(
            metavar="YOURS", help="Your bot on the site: scout for its newest version, or scout:2."
        ),
    ],
    rival: Annotated[
        str,
        typer.Argument(
            metavar="RIVAL", help="ana/climber for its active version, a house bot, or your own."
        ),
    ],
    matches: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Play at least N matches, and give no verdict."),
    ] = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Have a site play one of your bots against any other.

    It plays until it is clear whether yours is stronger. No rating changes.
    """
    with closing(Site(*required_login())) as site:
        [(name, about)] = site.games(arguments.name_on_a_site(game)).items()
        a_seed = about["seats"] * (2 if about["ranked_by"] == "score" else 1)
        length = {"pairs": math.ceil(matches / a_seed)} if matches else {"sequential": True}
        me = site.owners()
        sides = {
            "version": _version(site, name, mine, me, is_rival=False)["id"],
            "opponent": _version(site, name, rival, me, is_rival=True)["id"],
        }
        state = site.ask("POST", "challenges/", *_FIELDS, json=sides | length)
        try:
            _follow(site, state)
        except KeyboardInterrupt:
            _report(state, as_json=as_json)
            raise typer.Exit(INTERRUPTED) from None
    _report(state, as_json=as_json)
    if state["status"] != "finished":
        why = state.get("cancel_reason") or f"Its status is {state['status']}."
        raise Failure(f"The challenge did not finish. {why}")


def _version(site: Site, game: str, text: str, me: list[str], *, is_rival: bool) -> Answer:
    """A rival's active version, or the newest of your own that passed its check."""
    bot, number = _bot(site, game, text, me, is_rival=is_rival)
    versions = bot["versions"]
    if number is not None:
        fitting = [version for version in versions if version["number"] == number]
        lack = f"version {number}"
    else:
        fitting = [version for version in versions if version["status"] in ("active", "standby")]
        lack = "version that has passed its check"
        if is_rival:
            fitting.sort(key=lambda version: version["status"] != "active")
    if not fitting:
        raise Unusable(f"{bot['owner']}/{bot['name']} has no {lack}.")
    return dict(fitting[0])


def _bot(
    site: Site, game: str, text: str, me: list[str], *, is_rival: bool
) -> tuple[Answer, int | None]:
    """The bot, and the number of a version if one was given.

    A bare name means one of yours, or else the house's, or else the only other of that name.
    """
    parts = _BOT.fullmatch(text)
    if not parts:
        raise Unusable("Name a bot on the site, such as scout or ana/climber.")
    if not is_rival and (parts["owner"] or me[0]).casefold() not in map(str.casefold, me):
        raise Unusable(f"The first bot must be one of yours, and you are {me[-1]}.")
    owners = [parts["owner"]] if parts["owner"] else [*me, _HOUSE, None] if is_rival else me
    # A bot's own name may end like a version.
    readings: dict[str, Any] = {text[parts.start("name") :]: None}
    readings.setdefault(parts["name"], parts["number"])
    for owner in owners:
        query = {"game": game, "owner": owner} if owner else {"game": game}
        bots = site.rows("bots/", "name", "owner", "versions", **query)
        for name, number in readings.items():
            found = [bot for bot in bots if bot["name"] == name] or [
                bot for bot in bots if bot["name"].casefold() == name.casefold()
            ]
            if len(found) > 1:
                listed = ", ".join(f"{bot['owner']}/{bot['name']}" for bot in found[:10])
                raise Unusable(f"Several bots are called {name}. Say which: {listed}.")
            if found:
                return found[0], number and int(number)
    where = f"`escalera rank {game}` lists the active ones" if is_rival else "Submit it first"
    raise Unusable(
        f"{site.address} has no {game} bot {text}{'' if is_rival else ' of yours'}. {where}."
    )


def _follow(site: Site, state: Answer) -> None:
    """Keep `state` up to date until the challenge ends."""
    waits = pauses()
    with progress("Waiting for the site", None if state["sequential"] else state["pairs"]) as show:
        while state["status"] == "running":
            if lead := _lead(state):
                show(state["finished_pairs"], lead)
            time.sleep(next(waits))
            state.update(site.ask("GET", f"challenges/{state['id']}/", *_FIELDS))


def _lead(state: Answer) -> str:
    """Nothing before the first result."""
    if state["elo"] is not None:
        return lead_in_words(*(state[key] for key in ELO))
    if state["lead"] is not None:
        return lead_in_words(*(state[key] for key in LEAD), by_score=True)
    return ""


def _report(state: Answer, *, as_json: bool) -> None:
    if as_json:
        say(json.dumps(state))
        return
    names = [version_name(state[side]) for side in ("version", "opponent")]
    by_score = state["wins"] is None
    record = Record() if by_score else Record(state["wins"], state["draws"], state["losses"])
    say(f"{names[0]} against {names[1]}, {'by their mean scores' if by_score else record}.")
    if lead := _lead(state):
        say(f"Score {record.share:.1%}. {lead}." if record.matches else f"{lead}.")
    if state["luck"] is not None:
        say(luck_in_words(names[0], state["luck"]))
    say_repeats(state["repeats"])
    if state["verdict"]:
        say(f"Verdict: {verdict_in_words(state['verdict'], names, None if by_score else GAIN)}")
    goes_on = state["status"] == "running"
    say(f"{'It goes on without you' if goes_on else 'Its matches are'} at {state['url']}")
