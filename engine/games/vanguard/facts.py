"""The board, the armies and the limits."""

LENGTHS = {2: 3, 3: 5, 4: 7, 5: 9, 6: 11, 7: 13, 8: 11, 9: 9, 10: 7, 11: 5, 12: 3}
COLUMNS = tuple(LENGTHS)

POWERS = {"general": 4, "captain": 3, "sergeant": 2, "soldier": 1, "traitor": -1}
ARMY = {"general": 1, "captain": 2, "sergeant": 3, "soldier": 4, "traitor": 1}
RANKS = tuple(rank for rank, count in ARMY.items() for _ in range(count))  # one for each piece

MARKERS = 3
MAX_TURNS = 300
MAX_BUSTS = 100
