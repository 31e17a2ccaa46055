"""How far off the fitted strengths may be, each alone and together. All in log-odds."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import cholesky, lapack

from ladder.ratings.maths.arrays import Flags, Floats, Ints, Sparse
from ladder.ratings.maths.elo import PRIOR_PRECISION

# The covariance is exact for this many versions. Past it, results between two of the other, retired
# versions are not counted towards narrowing the intervals. With more active ones it is sampled.
EXACT_VERSIONS = 1200
SAMPLES = 48
_SAMPLE_TOLERANCE = 0.001
_MOST_STEPS = 500


@dataclass(frozen=True)
class Covariance:
    """The matrix `diag(own) + shared @ shared.T`, which for a large field is too big to build."""

    own: Floats
    shared: Floats

    def of_first(self, count: int) -> "Covariance":
        return Covariance(self.own[:count], self.shared[:count])

    def against_mean(self, weights: Floats) -> "Covariance":
        """Of the strengths less a weighted mean of the first ones."""
        return Covariance(self.own, self.shared - weights @ self.shared[: len(weights)])

    def variance(self) -> Floats:
        return np.asarray(self.own + np.einsum("ij,ij->i", self.shared, self.shared))

    def between(self, others: Ints) -> Floats:
        """Each version's covariance with each of the other versions in its row of `others`."""
        if len(others) <= EXACT_VERSIONS:
            return np.take_along_axis(self.shared @ self.shared.T, others, axis=1)
        columns = [np.einsum("ij,ij->i", self.shared, self.shared[each]) for each in others.T]
        return np.stack(columns, axis=1)


def covariance(
    links: Sparse, anchors: Floats, is_active: Flags, pin: int | None
) -> tuple[Ints, Covariance]:
    """Some versions, of which the active ones come first, and their covariance.

    `links` holds how much the matches between each two versions say about the gap between them.
    `anchors` is what is assumed of each version by itself.
    """
    core = _core(links, is_active, pin)
    if is_active.sum() > EXACT_VERSIONS:
        return core, _sampled(links, core)
    return core, _exact(links, anchors, core)


def _core(links: Sparse, is_active: Flags, pin: int | None) -> Ints:
    """The active versions, then the pin and their closest rivals."""
    active, retired = np.flatnonzero(is_active), np.flatnonzero(~is_active)
    closeness = links @ is_active.astype(float)
    if pin is not None:
        closeness[pin] = np.inf
    closest = retired[np.argsort(-closeness[retired], kind="stable")]
    return np.concatenate([active, closest[: max(EXACT_VERSIONS - len(active), 1)]])


def _exact(links: Sparse, anchors: Floats, core: Ints) -> Covariance:
    """By inverting a matrix, with the other versions as bridges between those of the core."""
    rows = links[core]
    precision = np.diag(rows.sum(axis=1) + anchors[core]) - rows[:, core].toarray()
    if len(core) < links.shape[0]:
        rest = np.setdiff1d(np.arange(links.shape[0]), core)
        bridges = rows[:, rest]
        firmness = bridges.sum(axis=0) + anchors[rest]
        precision -= ((bridges / firmness) @ bridges.T).toarray()
    root_of_inverse, _ = lapack.dtrtri(cholesky(precision))
    return Covariance(np.zeros(len(core)), root_of_inverse)


def _sampled(links: Sparse, core: Ints) -> Covariance:
    """A version's error is its own, which is known exactly, plus the mean of its rivals' errors.

    Only that second, smaller part is estimated, from simulated errors of the whole field.
    Every version is anchored as firmly as a new one, which a field this large hardly feels.
    """
    information = links.sum(axis=1) + PRIOR_PRECISION
    errors = _solve(links, information, _noise(links))
    shared = links[core] @ errors / information[core, None]
    return Covariance(1 / information[core], shared / np.sqrt(SAMPLES))


def _noise(links: Sparse) -> Floats:
    """Columns of surplus points for each version, as chance alone might have dealt them."""
    meetings, size = sparse.triu(links, format="coo"), links.shape[0]
    # Always the same draw, so that the same results give the same intervals.
    rng = np.random.default_rng(0)
    sway, columns = np.sqrt(meetings.data, dtype=np.float32), np.arange(meetings.nnz)
    places = np.r_[meetings.row, meetings.col], np.r_[columns, columns]
    gains = sparse.csc_array((np.r_[sway, -sway], places), shape=(size, meetings.nnz))
    tosses = 2 * rng.integers(2, size=(meetings.nnz, SAMPLES), dtype=np.int8) - 1
    return np.asarray(gains @ tosses + rng.normal(0, np.sqrt(PRIOR_PRECISION), (size, SAMPLES)))


def _solve(links: Sparse, information: Floats, surplus: Floats) -> Floats:
    """The errors in strength that each column of surplus points would cause.

    Conjugate gradients on all the columns at once: scipy's, which takes one, is far slower.
    """
    scale = 1 / np.sqrt(information)[:, None]
    scaled = (links * scale * scale.T).tocsr().astype(np.float32)
    left = (surplus * scale).astype(np.float32)
    found, direction = np.zeros_like(left), left.copy()
    size = np.einsum("ij,ij->j", left, left)
    enough = _SAMPLE_TOLERANCE**2 * size.mean()
    for _ in range(_MOST_STEPS):
        effect = direction - scaled @ direction
        step = size / np.einsum("ij,ij->j", direction, effect)
        found += step * direction
        left -= step * effect
        before, size = size, np.einsum("ij,ij->j", left, left)
        if size.mean() <= enough:
            break
        direction = left + size / before * direction
    return np.asarray(found * scale)
