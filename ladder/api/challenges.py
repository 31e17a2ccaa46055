"""Unrated series that an author asks for."""

from django.conf import settings
from django.db.models import Q
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from engine import GAMES
from ladder.api.inputs import GameName, Id, Input, OneOf, PageQuery, Whole, find
from ladder.api.matches import RIVAL, PlayerSerializer
from ladder.api.outputs import Elo, Output, PageURL, WordOrNull, page_of
from ladder.api.route import Operation, Route
from ladder.api.versions import VERSIONS
from ladder.challenges import services
from ladder.challenges.models import Challenge
from ladder.ratings.maths.sequential import MAX_PAIRS
from ladder.roster.models import Bot

CHALLENGES = Challenge.objects.with_score()


class ChallengeSummarySerializer(Output):
    id = serializers.IntegerField()
    game = GameName(source="series.first.bot.game")
    status = OneOf(Challenge.Status.values)
    version = PlayerSerializer(source="series.first", help_text="The challenger.")
    opponent = PlayerSerializer(source="series.second")
    pairs = serializers.IntegerField(help_text="For a sequential test, the most that it plays.")
    finished_pairs = serializers.IntegerField(source="series.finished_pairs")
    wins = serializers.IntegerField(source="series.wins", help_text="The challenger's matches.")
    draws = serializers.IntegerField(source="series.draws")
    losses = serializers.IntegerField(source="series.losses")
    sequential = serializers.BooleanField()
    verdict = WordOrNull(
        help_text="Once a sequential test ends: `stronger`, `not-stronger` or `undecided`."
    )
    created = serializers.DateTimeField()
    url = PageURL()

    example = {
        "id": 7,
        "game": GAMES[0],
        "status": "finished",
        "version": PlayerSerializer.example,
        "opponent": RIVAL,
        "pairs": 500,
        "finished_pairs": 50,
        "wins": 66,
        "draws": 0,
        "losses": 34,
        "sequential": True,
        "verdict": "stronger",
        "created": "2026-12-01T10:00:00Z",
        "url": "https://ladder.example.org/challenges/7/",
    }


class ChallengeSerializer(ChallengeSummarySerializer):
    elo = Elo(allow_null=True, help_text="The challenger's lead; null before the first result.")
    elo_low = Elo(allow_null=True, help_text="The low end of the lead's 95% interval.")
    elo_high = Elo(allow_null=True, help_text="The high end of the lead's 95% interval.")

    example = ChallengeSummarySerializer.example | {"elo": 115.2, "elo_low": 46, "elo_high": 194.1}

    def to_representation(self, instance: Challenge) -> dict[str, object]:
        shown = super().to_representation(instance)
        if lead := instance.estimate():
            figures = {"elo": lead.elo, "elo_low": lead.low, "elo_high": lead.high}
            shown |= {name: Elo().to_representation(value) for name, value in figures.items()}
        return shown


class NewChallengeSerializer(Input):
    version = Id(VERSIONS, help_text="A version of yours.")
    opponent = Id(VERSIONS, help_text="Any active version, or another of yours.")
    pairs = Whole(1, services.MOST_PAIRS, required=False, help_text="Optional if `sequential`.")
    sequential = serializers.BooleanField(
        default=False, help_text="Stop as soon as it is clear whether `version` is stronger."
    )

    example = {"version": 12, "opponent": 2, "pairs": 50}

    def validate(self, attrs: dict[str, object]) -> dict[str, object]:
        if "pairs" not in attrs and not attrs["sequential"]:
            raise serializers.ValidationError({"pairs": "Say how many, or set `sequential`."})
        return {"pairs": min(MAX_PAIRS, settings.QUOTA_CHALLENGE_PAIRS)} | attrs


class ChallengeQuery(PageQuery):
    status = OneOf(Challenge.Status.values, required=False)
    bot = Id(Bot.objects.all(), required=False, help_text="A bot on either side.")


class Challenges(Route):
    @Operation("list_challenges", query=ChallengeQuery, returns=page_of(ChallengeSummarySerializer))
    def get(self, request: Request) -> Response:
        """List challenges"""
        challenges = CHALLENGES.all()
        if status := self.query.get("status"):
            challenges = challenges.filter(status=status)
        if bot := self.query.get("bot"):
            challenges = challenges.filter(Q(series__first__bot=bot) | Q(series__second__bot=bot))
        return self.page(challenges, ChallengeSummarySerializer)

    @Operation(
        "start_challenge",
        body=NewChallengeSerializer,
        returns={201: ChallengeSerializer},
        errors=[403, 409],
    )
    def post(self, request: Request) -> Response:
        """Start a challenge

        Its matches change no rating.
        """
        challenge = services.start(challenger=self.user, **self.body)
        return self.show(find(CHALLENGES, challenge.pk), ChallengeSerializer, 201)


class OneChallenge(Route):
    @Operation("get_challenge", returns=ChallengeSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """One challenge, with its Elo difference"""
        return self.show(find(CHALLENGES, pk), ChallengeSerializer)


class Cancel(Route):
    @Operation("cancel_challenge", returns=ChallengeSerializer, errors=[403, 409])
    def post(self, request: Request, pk: int) -> Response:
        """Cancel your challenge

        The matches that it has played stay. Staff can cancel any challenge.
        """
        services.cancel(user=self.user, challenge=find(Challenge.objects.all(), pk))
        return self.show(find(CHALLENGES, pk), ChallengeSerializer)
