"""Where topics and their papers go on the map."""

from collections.abc import Sequence

import numpy as np

from index_store.embedder import Vectors

WIDTH, HEIGHT = 1100, 640
_FILLED = 0.62  # Of the map's area.
_LARGEST_RADIUS = 150
_GAP = 4
_ROUNDS = 600


def place_circles(centres: Vectors, sizes: Sequence[int]) -> list[tuple[float, float, float]]:
    """(x, y, radius) for each. They start where their vectors lie, and push each other apart until none overlap."""
    # Larger for more papers, but not in proportion: the smallest must still hold its label.
    areas = np.sqrt(sizes)
    radii = np.minimum(np.sqrt(areas / areas.sum() * _FILLED * WIDTH * HEIGHT / np.pi), _LARGEST_RADIUS)
    box, margin = np.array([WIDTH, HEIGHT]), radii[:, None] + _GAP
    # By rank along each axis, which spreads them evenly and keeps their order.
    points = (_plane(centres).argsort(axis=0).argsort(axis=0) + 0.5) / len(radii) * box
    for _ in range(_ROUNDS):
        apart = points[:, None] - points[None]
        distance = np.linalg.norm(apart, axis=2) + 1e-6
        overlap = np.maximum(radii[:, None] + radii[None] + _GAP - distance, 0)
        points = np.clip(
            points + (apart * (overlap / distance)[..., None]).sum(axis=1) / 2, margin, box - margin
        )
    np.fill_diagonal(distance := np.linalg.norm(points[:, None] - points[None], axis=2), np.inf)
    radii *= min(1, (distance / (radii[:, None] + radii[None])).min())
    return [(x, y, radius) for x, y, radius in np.column_stack([points, radii]).round(1).tolist()]


def scatter(vectors: Vectors, x: float, y: float, radius: float) -> list[list[float]]:
    """Points within a circle: the first near its centre, and like vectors in like directions."""
    across, up = _plane(vectors).T
    angles = np.arctan2(up, across)
    distances = 0.94 * radius * np.sqrt((np.arange(len(vectors)) + 0.5) / len(vectors))
    points = np.column_stack([x + distances * np.cos(angles), y + distances * np.sin(angles)])
    return points.round(1).tolist()


def _plane(vectors: Vectors) -> Vectors:
    """The first two principal components."""
    centred = vectors - vectors.mean(axis=0)
    _, _, axes = np.linalg.svd(centred, full_matrices=False)
    return np.pad(centred @ axes[:2].T, [(0, 0), (0, 2 - len(axes[:2]))])
