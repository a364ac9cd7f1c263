"""Question sets, metrics, the judge, the baseline and reports."""
