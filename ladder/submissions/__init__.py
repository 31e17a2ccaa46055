"""A bot as its author and its readers meet it. An upload takes this way to the ladder:

1. The page (`views/upload.py`) and the API (`api.py`) both call `services.upload`.
2. `reading.py` has `bots.uploads` mend it into a bundle, which is stored as a `Version`.
3. `checks.begin` queues a pair against `random`, which a worker plays like any other.
4. That worker calls `checks.conclude`, which rejects the version or makes it active.
5. Nothing is sent on: `ladder.ratings` sees for itself that the active versions have changed.
"""
