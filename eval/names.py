"""Every figure's name in the JSON, and what the reader sees in its place."""

ANSWER_FIGURES = {
    "correct": "Answerable questions correct",
    "right_paper": "Citations that go to a right paper",
    "unanswerable_declined": "Unanswerable questions declined",
    "answerable_declined": "Answerable questions declined",
    "model_citation_recall": "Citation recall, model-written",
    "model_citation_precision": "Citation precision, model-written",
    "quote_citation_recall": "Citation recall, quotes",
    "quote_citation_precision": "Citation precision, quotes",
    "citation_recall": "Citation recall, all sentences",
    "citation_precision": "Citation precision, all sentences",
    "with_model_sentence": "Answers with a model-written sentence",
    "withheld": "Model's sentences withheld",
    "median_words": "Median words",
    "median_seconds_evidence": "Median seconds to evidence",
    "median_seconds_first_token": "Median seconds to first token",
    "median_seconds": "Median seconds in all",
    "list_recall": "List recall",
    "list_precision": "List precision",
    "failed": "Questions that failed",
}
AGREEMENT_FIGURES = {
    "true_accepted": "True sentences accepted",
    "false_accepted": "False sentences accepted",
    "accuracy": "Agrees with the label",
    "auroc": "AUROC",
}
RETRIEVAL_FIGURES = {"nDCG@10": "nDCG@10", "R@10": "Recall@10", "RR@10": "MRR@10"}
