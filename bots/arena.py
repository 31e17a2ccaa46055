"""Plays matches between bundles, each bot in a fresh, confined process."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

from bots.bundle import Bundle
from bots.limits import Limits
from bots.sandbox.availability import check_kind, start_fork_server
from bots.sandbox.faults import NoSandbox, SandboxFault
from bots.sandbox.match import Launcher, Match
from bots.sandbox.report import Played, Report
from bots.sandbox.unconfined import Unconfined
from engine import Game

__all__ = ["Arena", "NoSandbox", "Played", "Report", "SandboxFault"]

_DEFAULT_LIMITS = Limits()


class Arena:
    """Plays one match at a time. It starts its fork server when first used, and again if it died.

    `kind` forces "landlock" or "bubblewrap". `confined=False` runs bots with all the rights of
    this process and no limit on memory: that is only for an author's own files.
    """

    def __init__(self, *, confined: bool = True, kind: str | None = None) -> None:
        check_kind(kind)
        self._confined = confined
        self._kind = kind
        self._launcher: Launcher | None = None
        self._aborted = threading.Event()

    def play(
        self, game: Game, bundles: Sequence[Bundle], seed: str, limits: Limits = _DEFAULT_LIMITS
    ) -> Played:
        """A bot's failure is a result. Ours raises SandboxFault, and the arena stays usable."""
        with self._launching(bundles) as launcher:
            return Match(game, bundles, seed, limits, self._aborted).play(launcher, guests={})

    def play_in_process(
        self,
        game: Game,
        bundles: Sequence[Bundle],
        seed: str,
        limits: Limits = _DEFAULT_LIMITS,
        *,
        seat: int = 0,
        source: Path | None = None,
    ) -> Played:
        """Play with the bot in `seat` inside this process, unconfined and off the clock.

        Give the file or folder that its bundle was read from as `source`, and breakpoints set
        there will be hit. Quitting the debugger raises KeyboardInterrupt.
        """
        from bots.sandbox.in_process import InProcessPlayer, entry_in  # which loads numpy

        with self._launching(bundles) as launcher:
            bundle = bundles[seat]
            entry = entry_in(source, bundle) or launcher.shelf.folder_of(bundle) / bundle.entry
            with closing(InProcessPlayer(entry, limits.clock)) as guest:
                match = Match(game, bundles, seed, limits, self._aborted)
                return match.play(launcher, guests={seat: guest})

    def abort(self) -> None:
        """From another thread: make the match in play, if there is one, raise SandboxFault."""
        self._aborted.set()

    def close(self) -> None:
        """End every process and remove every file that the arena made."""
        launcher, self._launcher = self._launcher, None
        if launcher:
            launcher.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    @contextmanager
    def _launching(self, bundles: Sequence[Bundle]) -> Iterator[Launcher]:
        if len(bundles) != 2:
            raise ValueError(f"A match takes two bundles, not {len(bundles)}.")
        self._aborted.clear()
        if self._launcher and not self._launcher.alive:
            self.close()
        try:
            if self._launcher is None:
                self._launcher = start_fork_server(self._kind) if self._confined else Unconfined()
            yield self._launcher
        except OSError as error:
            self.close()
            raise SandboxFault(f"The machine could not run the match: {error}") from error
        except BaseException:
            # Whatever was half done, the next match starts clean.
            self.close()
            raise
