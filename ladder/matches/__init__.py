"""The queue of pairs, and the matches and logs that come out of it.

A *pair* is one seed and a *lineup* of versions. It is played once for each seat, however many
there are, and each of those matches is a *leg*. From leg to leg the lineup moves on by a seat.

1. `queue.enqueue` stores a pair, with an unplayed `Match` for each leg. A check has no such rows.
2. The scheduler wakes a worker, whose `work/shift.py` takes the pair with `leases.claim`.
3. `work/play.py` has `bots.arena` play each leg in the sandbox.
4. `work/store.py` stores them through `results.py`, and adds a ladder pair to `ratings/tallies.py`.
"""
