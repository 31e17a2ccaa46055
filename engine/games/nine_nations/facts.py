"""The numbers in the rules that no variant changes. world.json has the map and the deck."""

CARDS = ("airlift", "march", "reinforce", "repel", "strike", "subvert")
HAND = 3
TO_CLAIM_UNOPPOSED = 3
TO_CLAIM_AFTER_BATTLE = 2
MAX_ROUNDS = 200

# The limits of a variant. One 64-bit number can still throw so many dice fairly.
MOST_UNITS = 24
MOST_COUNTRIES = 42
