"""A made-up conference: three named methods, and many papers on owls and on clay."""

TIDECAST = {
    "id": "tidecast",
    "title": "TideCast: forecasts of harbour floods",
    "abstract": "Harbour floods remain difficult to foresee. We propose TideCast, which forecasts harbour floods "
    "from satellite images. Experiments show that TideCast cuts error by 18%. However, it fails in fog.",
    "authors": ["Quill, Ada"],
    "venue": "ICLR",
    "year": 2025,
    "url": "https://example.org/tidecast",
}
SURGENET = {
    "id": "surgenet",
    "title": "SurgeNet: warnings of harbour floods",
    "abstract": "We introduce SurgeNet, which warns of harbour floods from satellite images in O(n^2) time. "
    "The training cost is 40 hours.",
    "authors": ["Yarrow, Ben"],
    "venue": "ICML",
    "year": 2023,
}
MOSSMETER = {
    "id": "mossmeter",
    "title": "=MossMeter | a *probe* <b>",
    "abstract": "Damp walls rot. We present MossMeter, a probe for damp walls that costs $5 and not $10.",
    "venue": "ICML",
    "year": 2025,
}
OWLS = [
    {
        "title": f"Owls of site {n}",
        "abstract": f"Forests are dark. We count owls at site {n}.",
        "venue": "ICLR" if n < 14 else "ICML",
        "year": 2025,
    }
    for n in range(23)
]
CLAY = [{"title": f"Clay of plot {n}", "abstract": f"We weigh clay from plot {n}."} for n in range(34)]
PAPERS = [TIDECAST, SURGENET, MOSSMETER, *OWLS, *CLAY]
