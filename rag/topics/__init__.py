"""The library as labelled clusters, placed so that like topics lie near each other."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from index_store.library import Library
from rag.topics.labels import label_groups
from rag.topics.layout import HEIGHT, WIDTH, place_circles, scatter

__all__ = ["HEIGHT", "WIDTH", "Topic", "topics"]

_MAX_TOPICS = 40
_FITTED = 10_000  # Of a larger library, this many papers decide the clusters and their labels.
_DOTS_A_TOPIC = 400


@dataclass(frozen=True)
class Topic:
    terms: list[str]
    papers: list[str]  # Ids, the most typical first.
    x: float
    y: float
    radius: float
    dots: list[list[float]]  # Where papers lie within the circle.

    @property
    def label(self) -> str:
        return ", ".join(self.terms)


def topics(library: Library) -> list[Topic]:
    """The largest first. Papers without vectors are left out."""
    return [Topic(**fields) for fields in library.derived("topics 1", lambda: _compute(library))]


def _compute(library: Library) -> list[dict[str, Any]]:
    from sklearn.cluster import KMeans

    ids, matrix = library.paper_vectors()
    if not ids:
        return []
    step = math.ceil(len(ids) / _FITTED)
    count = min(round(math.sqrt(len(ids) / 1.5)), _MAX_TOPICS, len(np.unique(matrix[::step], axis=0)))
    clusters = KMeans(count, n_init=3, random_state=0).fit(matrix[::step])
    assigned = clusters.predict(matrix)
    groups = sorted((np.flatnonzero(assigned == n) for n in np.unique(assigned)), key=len, reverse=True)
    centres = np.array([matrix[rows].mean(axis=0) for rows in groups])
    groups = [rows[np.argsort(-matrix[rows] @ centre)] for rows, centre in zip(groups, centres, strict=True)]
    labels = label_groups([library.get(ids[row] for row in rows[::step]) for rows in groups])
    circles = place_circles(centres, [len(rows) for rows in groups])
    return [
        vars(
            Topic(terms, [ids[row] for row in rows], *circle, scatter(matrix[rows[:_DOTS_A_TOPIC]], *circle))
        )
        for rows, terms, circle in zip(groups, labels, circles, strict=True)
    ]
