"""Finding shared code: plain functions over plain data."""

# Unrelated house bots share up to a fifth by chance.
LEAST_SHARE = 0.3
