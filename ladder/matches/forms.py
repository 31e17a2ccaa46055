import re
from datetime import UTC, datetime
from typing import Any, cast

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import QueryDict

from engine.registry import offered_names, title_of
from engine.state import MOST_SEATS
from ladder.core.api.inputs import LARGEST_ID
from ladder.core.errors import Refused
from ladder.matches.endings import FORFEIT_WORDS
from ladder.matches.listing import Result
from ladder.matches.models import KINDS_OF_MATCH, Match, Status
from ladder.roster.models import Bot, Version
from ladder.roster.players import called

ANY = "any"
# What mail, chat and school platforms add to a link that passes through them.
TRACKING = re.compile(
    r"(utm|mc|mtm|pk|hsa)_.*|_.*|.*cl(k?id|src)|[gw]braid|igsh(id)?|mkt_tok|authuser|usp|ref|si|trk"
)
# Each control that names a player, with the filters for its bot and its version.
NAMED = {"player": ("bot", "version"), "against": ("rival", "rival_version")}


class HiddenNumber(forms.IntegerField):
    widget = forms.HiddenInput

    def __init__(self, most: int = LARGEST_ID) -> None:
        super().__init__(min_value=1, max_value=most, required=False)


class NameField(forms.CharField):
    def __init__(self, label: str) -> None:
        hints = {"placeholder": "owner/name", "list": "bots", "autocapitalize": "off"}
        super().__init__(label=label, max_length=100, required=False, widget=forms.TextInput(hints))


class MatchFilterForm(forms.Form):
    """The query of the match list. A link gives ids, and the reader gives names."""

    player = NameField("Bot")
    against = NameField("Against")
    result = forms.ChoiceField(choices=[("", "Any result"), *Result.choices], required=False)
    game = forms.ChoiceField(required=False)
    kind = forms.ChoiceField(
        choices=[("", "All kinds"), *((kind.value, kind.label) for kind in KINDS_OF_MATCH)],
        required=False,
    )
    status = forms.ChoiceField(choices=[*Status.choices, (ANY, "Any status")])
    reason = forms.CharField(max_length=20, required=False, widget=forms.HiddenInput)
    place = HiddenNumber(MOST_SEATS)
    forfeit = forms.ChoiceField(
        choices=list(FORFEIT_WORDS.items()), required=False, widget=forms.HiddenInput
    )
    rules = HiddenNumber(2**15 - 1)
    until = forms.DateTimeField(
        validators=[
            MinValueValidator(datetime(2000, 1, 1, tzinfo=UTC)),
            MaxValueValidator(datetime(3000, 1, 1, tzinfo=UTC)),
        ],
        required=False,
        widget=forms.HiddenInput,
    )
    bot = HiddenNumber()
    version = HiddenNumber()
    rival = HiddenNumber()
    rival_version = HiddenNumber()
    series = HiddenNumber()
    challenge = HiddenNumber()
    tournament = HiddenNumber()
    before = HiddenNumber()

    def __init__(self, query: QueryDict) -> None:
        super().__init__({"status": Status.FINISHED, **query.dict()})
        self.query = query
        self._offer_games(query.get("game", ""))

    def clean(self) -> None:
        for name, values in self.query.lists():
            if TRACKING.fullmatch(name):
                continue
            if name not in self.fields:
                known = ", ".join(self.fields)
                raise forms.ValidationError(f"There is none called {name[:40]!r}. Use: {known}.")
            if len(values) > 1:
                self.add_error(name, "Give this only once.")
        if "player" in self.query or "against" in self.query:
            self._find_players()

    def _find_players(self) -> None:
        """The names take the place of the ids. A rival alone is simply the bot to look for."""
        given, game = self.cleaned_data, self.cleaned_data.get("game")
        typed = [control for control in NAMED if given.get(control)]
        if "player" not in typed:
            given.update(result=None, place=None, forfeit=None)
        for control, (bot, version) in zip(typed, NAMED.values(), strict=False):
            found = [each for each in called(given[control]) if game in ("", None, _game(each))]
            if len(found) == 1:
                given[bot if isinstance(found[0], Bot) else version] = found[0].pk
                game = _game(found[0])
            elif found:
                self.add_error(control, "Several games have a bot of that name. Choose a game.")
            else:
                where = f" in {title_of(game)}" if game else ""
                self.add_error(control, f"There is no such bot{where}. Write it as owner/name.")

    def has_only_wrong_names(self) -> bool:
        return bool(self.errors) and self.errors.keys() <= NAMED.keys()

    def show(self, **players: Bot | Version | None) -> None:
        """Write the players into their controls, since a link gives only their ids."""
        shown = {control: str(player or "") for control, player in players.items()}
        if player := players["player"]:
            shown["game"] = _game(player)
            self._offer_games(shown["game"])
        else:
            del self.fields["result"]
        self.data = {**self.data, **shown}

    def carried(self) -> list[forms.BoundField]:
        """The filters of a link that have no control, and stay when the reader changes others."""
        dropped = {"before", *NAMED["player"], *NAMED["against"]}
        return [each for each in self.hidden_fields() if each.value() and each.name not in dropped]

    def _offer_games(self, asked: str) -> None:
        games = list(offered_names())
        if asked and asked not in games and Match.objects.has_game(asked):
            games.append(asked)
        choices = [("", "All games"), *((name, title_of(name)) for name in games)]
        cast(forms.ChoiceField, self.fields["game"]).choices = choices

    def filters(self) -> dict[str, Any]:
        """Those that were given, by the names that MatchFilter and the API use."""
        if not self.is_valid():
            named = (f"{field.name}: {field.errors[0]}" for field in self if field.errors)
            problems = " ".join([*map(str, self.non_field_errors()), *named])
            raise Refused(f"A filter in the address is wrong. {problems}")
        given = {name: v for name, v in self.cleaned_data.items() if v not in ("", None, ANY)}
        return {name: v for name, v in given.items() if name not in ("before", *NAMED)}


def _game(player: Bot | Version) -> str:
    return player.game if isinstance(player, Bot) else player.bot.game
