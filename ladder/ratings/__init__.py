"""Ladders, leaderboards and seasons. A result takes this way to its rating:

1. `tallies.count` adds it to the sums of its versions, as a worker stores it.
2. `services.refit` sees that the sums have changed, and takes the ladder's lease.
3. `fitting.fit_ladder` reads them, has `maths/fit.py` (by place) or `maths/scores.py` (by score)
   rate them, and stores each `Rating`, with the prospects of further matches.
4. `leaderboard.py` reads the ratings.
5. The scheduler calls `services.top_up`, and `queueing.py` queues the pairs that
   `maths/matchmaker.py` draws from the prospects.

A newly active version starts at step 2, since only a fit gives it prospects, and so matches.
"""
