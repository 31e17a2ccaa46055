"""The analyst: a match's luck, and where it was won and lost. docs/analysis.md explains both."""

from bots.analyst.edition import edition_of
from bots.analyst.habits import Habits
from bots.analyst.luck import Luck, luck_of, worth_finding
from bots.analyst.review import Analysis, NoModel, analyse, worst_decision

__all__ = [
    "Analysis",
    "Habits",
    "Luck",
    "NoModel",
    "analyse",
    "edition_of",
    "luck_of",
    "worst_decision",
    "worth_finding",
]
