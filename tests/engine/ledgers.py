"""What the suite for every game must be told of each: what is conserved, and what is unknown."""

from collections import Counter
from itertools import combinations

from engine.games import nine_nations, vanguard


class Vanguard:
    @staticmethod
    def check_conserved(views):
        armies = [Counter(), Counter()]
        for seat, view in enumerate(views):
            for piece in view["mine"]:
                armies[seat ^ piece["turned"]][piece["rank"]] += 1
                length = vanguard.LENGTHS[piece["column"]]
                assert 0 <= piece["progress"] <= length
                if piece["status"] != "dead":
                    assert (piece["progress"] == length) == (piece["status"] == "arrived")
        whole = Counter(vanguard.ARMY)
        for army in armies:
            assert army <= whole if views[0]["phase"] == "setup" else army == whole

    @staticmethod
    def secrets(enemy_view):
        return [(piece["column"], piece["rank"]) for piece in enemy_view["mine"]]

    @staticmethod
    def chances_of_secrets(view):
        hidden = +Counter(view["enemy_hidden"])
        known = {(p["column"], p["rank"]): 1 for p in view["enemy"] if p["rank"]}
        columns = [piece["column"] for piece in view["enemy"] if not piece["rank"]]
        return known | {
            (c, rank): n / hidden.total() for c in columns for rank, n in hidden.items()
        }


class NineNations:
    @staticmethod
    def check_conserved(views):
        for view in views:
            on_the_map = [country["mine"] for country in view["countries"].values()]
            assert min(*on_the_map, view["supply"]["mine"]) >= 0
            assert sum(on_the_map) + view["supply"]["mine"] == nine_nations.UNITS
        view = views[0]
        out = Counter(views[0]["hand"] + views[1]["hand"] + view["tactic_discards"])
        assert out < Counter(nine_nations.DECK)
        assert Counter(view["enemy_known"]) <= Counter(views[1]["hand"])
        claimed = [name for name, country in view["countries"].items() if country["claimed_by"]]
        cards = view["conflict_pile"] + view["conflict_discards"] + claimed
        assert sorted(cards + [view["conflict"]] * bool(view["conflict"])) == [*view["countries"]]

    @staticmethod
    def secrets(enemy_view):
        return [tuple(enemy_view["hand"])]

    @staticmethod
    def chances_of_secrets(view):
        known = view["enemy_known"]
        unseen = Counter(nine_nations.DECK) - Counter(
            view["hand"] + view["tactic_discards"] + known
        )
        draws = combinations(unseen.elements(), view["enemy_hand_size"] - len(known))
        hands = Counter(tuple(sorted([*known, *drawn])) for drawn in draws)
        return {hand: ways / hands.total() for hand, ways in hands.items()}


LEDGERS = {"vanguard": Vanguard, "nine-nations": NineNations}
