"""`escalera connect`."""

import secrets
import signal
import time
from contextlib import closing, suppress
from pathlib import Path
from random import Random
from typing import Annotated, Any

import typer

from bots.runner.bot import Bot
from engine import Turn, load_game
from engine.game import UnknownGame
from engine.referee import Forfeit
from engine.state import State
from engine.telling import counted
from ladder.cli import arguments
from ladder.cli.remote.client import Refusal, Site
from ladder.cli.remote.credentials import required_login
from ladder.cli.terminal import Failure, Unusable, say, warn
from ladder.cli.words import figure_and_margin

Json = dict[str, Any]

_SECONDS_A_MOVE = 0.025  # at least, which keeps the quickest bot within a site's request limit


def connect(
    game: arguments.GameName,
    path: Annotated[
        Path, typer.Argument(metavar="BOT", help="A Python file, or a folder with a bot.py.")
    ],
    name: Annotated[
        str | None, typer.Option(help="The bot's name.", show_default="its file's or folder's")
    ] = None,
    matches: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Stop after so many rated matches."),
    ] = None,
) -> None:
    """Play on a site from this machine, with no sandbox, until Ctrl-C."""
    address, token = required_login()
    path, game = path.resolve(), arguments.name_on_a_site(game)
    entry = path / "bot.py" if path.is_dir() else path
    if not (entry.is_file() and entry.suffix == ".py"):
        raise Unusable(f"{entry} is no Python file. Give one with act(), or a folder with bot.py.")
    with suppress(UnknownGame):  # now, as the bot moves us to its folder, and may never need it
        arguments.read_game(game)
    with closing(Site(address, token)) as site:
        bot = Bot(entry, entry.parent, lists_some=True)  # the site judges what is legal
        try:
            bot.load(secrets.randbits(64))
        except Forfeit as forfeit:
            raise _failure(forfeit, "The bot did not load.") from None
        Client(site, bot, game, name or path.stem).play(matches)


class SentTurn(Turn):
    """A turn from a site. Only `sample_state` needs the game to be on this machine."""

    def __init__(self, game: str, sent: Json) -> None:
        self.game = game
        self.match: str = sent["match"]
        self.seat = sent["seat"]
        self.actions = sent["actions"]
        self.events = [(actor, step) for actor, step in sent["events"]]
        self.time_left = sent["time_left"]
        self._view = sent["view"]

    def sample_state(self, rng: Random | None = None) -> State:
        self._rules = load_game(self.game)
        return super().sample_state(rng)


class Client:
    def __init__(self, site: Site, bot: Bot, game: str, name: str) -> None:
        self._site, self._bot, self._game = site, bot, game
        made = site.insist("POST", "connections/", "id", json={"game": game, "name": name})
        self._route, self._about = f"connections/{made['id']}/", f"connected-bots/{made['bot_id']}/"
        self._told = {result["id"] for result in site.insist("GET", self._about)["results"]}
        self._playing: dict[str, str] = {}  # the kind of each match
        self._rated: set[str] = set()
        self._is_leaving = False
        if made["took_over"]:
            warn(f"Another client was connected as {name}. This one takes over its matches.")
        say(f"{name} is connected, with {made['seconds']} seconds for each move: {made['url']}")

    def play(self, matches: int | None) -> None:
        signal.signal(signal.SIGINT, self._begin_to_leave)
        try:
            news = self._send("poll/")
            while True:
                wants_more = not self._is_leaving and (not matches or len(self._rated) < matches)
                if not (wants_more or "rated" in self._playing.values()):
                    break
                if news["turns"]:
                    news = self._move(news["turns"][0])
                    if "rated" in self._playing.values() or not wants_more:
                        continue
                else:
                    time.sleep(news["wait"])
                news = self._send("poll/", rated=wants_more and not self._is_leaving)
            for match in list(self._playing):
                self._send("resign/", match=match)
        finally:
            with suppress(Failure):  # its silence will say as much
                self._site.ask("DELETE", self._route, timeout=2)

    def _begin_to_leave(self, *_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        self._is_leaving = True
        warn("Stopping, after any rated match in play. Ctrl-C again leaves its clock running.")

    def _move(self, sent: Json) -> Json:
        started = time.monotonic()
        advice = f"Connect again within {sent['time_left']} seconds, or the match is lost."
        try:
            action = self._bot(SentTurn(self._game, sent))
        except Forfeit as forfeit:
            raise _failure(forfeit, f"The bot failed. {advice}") from None
        time.sleep(max(0, started + _SECONDS_A_MOVE - time.monotonic()))
        try:
            return self._send("moves/", match=sent["match"], number=sent["number"], action=action)
        except Refusal as refusal:
            if refusal.http_status == 400:
                raise Failure(f"The site refused act()'s answer. {refusal} {advice}") from None
        return self._send("poll/", rated=False)  # the match has ended, or this fails likewise

    def _send(self, route: str, **body: object) -> Json:
        news = self._site.insist("POST", self._route + route, "playing", "turns", json=body)
        before, self._playing = self._playing, {m["id"]: m["kind"] for m in news["playing"]}
        self._rated |= {match for match, kind in self._playing.items() if kind == "rated"}
        if before.keys() - self._playing.keys():
            self._tell_results()
        return news

    def _tell_results(self) -> None:
        about = self._site.insist("GET", self._about, "results", "rating")
        for result in reversed(about["results"]):
            if result["id"] not in self._told:
                self._told.add(result["id"])
                say(f"{_in_words(result)} {_rating(about['rating'])} {result['url']}")


def _failure(forfeit: Forfeit, message: str) -> BaseException:
    """It first shows the author what went wrong."""
    if isinstance(cause := forfeit.__cause__, KeyboardInterrupt):
        return cause
    # The usual advice on a missing library is about the sandbox.
    account = f"{cause} in this Python." if isinstance(cause, ImportError) else forfeit.error
    for line in account.splitlines():
        warn(line)
    return Failure(message)


def _in_words(result: Json) -> str:
    why = f" ({result['forfeit']})" if result["forfeit"] else ""
    against = f" against {', '.join(result['rivals'])}" if result["rivals"] else ""
    return f"{result['kind'].capitalize()}: {result['outcome']}{why}{against}."


def _rating(rating: Json) -> str:
    figure, margin = figure_and_margin(rating)
    unit = "Score" if rating["elo"] is None else "Elo"
    known = f"{unit} {figure} {margin}" if margin else "No rating yet"
    return f"{known} after {counted(rating['matches'], 'match', 'matches')}."
