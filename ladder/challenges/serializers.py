"""What the API takes and gives of challenges."""

from rest_framework import serializers

from ladder.challenges import services
from ladder.challenges.models import Challenge
from ladder.core.api.inputs import GameName, Id, InputSerializer, OneOf, Whole
from ladder.core.api.outputs import EXAMPLE_GAME, Elo, OutputSerializer, PageURL, WordOrNull
from ladder.ratings.maths.sequential import Difference
from ladder.roster.serializers import RIVAL, VERSIONS, PlayerSerializer


class ChallengeSummarySerializer(OutputSerializer):
    id = serializers.IntegerField()
    game = GameName(source="version.bot.game")
    status = OneOf(Challenge.Status.values)
    version = PlayerSerializer(help_text="The challenger.")
    opponent = PlayerSerializer()
    pairs = serializers.IntegerField(help_text="Seeds. For a sequential test, the most.")
    finished_pairs = serializers.IntegerField(source="finished_seeds")
    wins = serializers.IntegerField(
        source="series.wins",
        allow_null=True,
        help_text="Matches in which the challenger finished ahead. Null if ranked by score.",
    )
    draws = serializers.IntegerField(source="series.draws", allow_null=True)
    losses = serializers.IntegerField(source="series.losses", allow_null=True)
    sequential = serializers.BooleanField()
    verdict = WordOrNull(
        help_text="Once a sequential test ends: `stronger`, `not-stronger` or `undecided`."
    )
    created = serializers.DateTimeField()
    url = PageURL()

    example = {
        "id": 7,
        "game": EXAMPLE_GAME,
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

    def to_representation(self, instance: Challenge) -> dict[str, object]:
        unknown = dict.fromkeys(["wins", "draws", "losses"] if instance.by_score else [])
        return super().to_representation(instance) | unknown


class ChallengeSerializer(ChallengeSummarySerializer):
    elo = Elo(allow_null=True, help_text="The challenger's lead; null with no result or by score.")
    elo_low = Elo(allow_null=True, help_text="The low end of the lead's 95% interval.")
    elo_high = Elo(allow_null=True, help_text="The high end of the lead's 95% interval.")
    lead = serializers.FloatField(
        allow_null=True, help_text="If ranked by score: the challenger's lead in mean score."
    )
    lead_low = serializers.FloatField(allow_null=True, help_text="The ends of its 95% interval.")
    lead_high = serializers.FloatField(allow_null=True)
    luck = serializers.FloatField(
        allow_null=True,
        help_text="The points that chance gave the challenger, if they are taken out of the lead.",
    )
    repeats = serializers.IntegerField(
        default=0, help_text="Matches that repeated an earlier one, and are no fresh evidence."
    )
    cancel_reason = WordOrNull(source="get_cancel_reason_display", help_text="A sentence.")

    example = ChallengeSummarySerializer.example | {"elo": 115.2, "elo_low": 46, "elo_high": 194.1}
    example |= {"luck": 1.75, "repeats": 0, "cancel_reason": None}
    example |= {"lead": None, "lead_low": None, "lead_high": None}

    def to_representation(self, instance: Challenge) -> dict[str, object]:
        shown = super().to_representation(instance)
        evidence = instance.evidence()
        if not evidence.pairs:
            return shown
        if isinstance(evidence, Difference):
            shown |= zip(("lead", "lead_low", "lead_high"), evidence.estimate(), strict=True)
        else:
            figures = zip(("elo", "elo_low", "elo_high"), evidence.estimate(), strict=True)
            shown |= {name: Elo().to_representation(value) for name, value in figures}
            shown["luck"] = round(evidence.luck, 2) if evidence.uses_luck else None
            shown["repeats"] = instance.repeated_matches(evidence)
        return shown


class NewChallengeSerializer(InputSerializer):
    version = Id(VERSIONS, help_text="A version of yours.")
    opponent = Id(VERSIONS, help_text="Any active version, or another of yours.")
    pairs = Whole(
        1, services.MOST_PAIRS, required=False, help_text="Seeds; optional if `sequential`."
    )
    sequential = serializers.BooleanField(
        default=False, help_text="Stop as soon as it is clear whether `version` is stronger."
    )

    example = {"version": 12, "opponent": 2, "pairs": 50}
