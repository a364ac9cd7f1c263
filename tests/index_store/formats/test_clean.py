import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from index_store.clean import clean_text

CLEANED = {
    r"a 1\% rate, F1$<$0.72, by $1000\times$": "a 1% rate, F1<0.72, by 1000×",
    r"\textbf{U}nintended and \emph{\textbf{bold}} and {\em old}": "Unintended and bold and old",
    r"$X^2$GNN up to $m = 2^{32}$": "X^2GNN up to m = 2^32",
    r"$x_{t+1} = a x_t \\;\mathrm{mod}\\; m$": "x_(t+1) = a x_t mod m",
    r"$\tilde{\mathcal{O}}(\frac{1}{\sqrt{T}})$ and $\frac{a+b}{2n}$": "Õ(1/√T) and (a+b)/(2n)",
    r"$\epsilon^{-2}d$ at $37^\circ$C": "ε^(-2)d at 37°C",
    r"$\text{I$^2$C}$ with 260$k$ steps": "I^2C with 260k steps",
    r"It\footnote{See \url{https://example.org/a_b~c}.} ran": "It (See https://example.org/a_b~c.) ran",
    r"\href{https://example.org}{our site}": "our site (https://example.org)",
    r"Schr\"odinger, Fran\c{c}ois, p {\textless} 0.05": "Schrödinger, François, p < 0.05",
    r"\ours beats \textcolor{red}{all}~others": "ours beats all others",
    r"50% of it, \textit{then} more": "50% of it, then more",
    "``quoted'' --- 10--20": "“quoted” — 10–20",
    "**S**afe**T**y, *one*, _two words_, `code`": "SafeTy, one, two words, code",
    "[the code](https://example.org/x)": "the code (https://example.org/x)",
    "<jats:p>CO<sub>2</sub> at 10<sup>5</sup> <i>in vivo</i></jats:p>": "CO2 at 10^5 in vivo",
    "p &lt; 0.05 &amp;amp; more": "p < 0.05 & more",
    "net- works with self- attention, state-of- the-art": "networks with self-attention, state-of-the-art",
    "\x1b[32mgreen\x1b[0m": "green",
    "the\ufb01rst\u200b  line\r\nand\xa0next": "thefirst line and next",
}
UNTOUCHED = [
    "It costs $5 and $10, or $5-$10, or US$ 20 and US$ 30, or 5$ and 10$.",
    "a*b and c*d, A* and B*, 2**3 and 4**5",
    "pre- and post-test, low- to mid-range, ER- tumours, 5q- syndrome",
    "a<b and c>d, the <EOS> token, R&D, AT&T;",
    "the set {a, b}, snake_case_name, about ~50%, --flag",
    r"C:\Users\me and https://example.org/a--b/~me",
]


@pytest.mark.parametrize(("raw", "cleaned"), CLEANED.items())
def test_markup_becomes_readable(raw, cleaned):
    assert clean_text(raw) == cleaned


@pytest.mark.parametrize("text", [*UNTOUCHED, *CLEANED.values()])
def test_what_is_not_markup_stays(text):
    assert clean_text(text) == text


PIECES = [
    *"${}\\*_^`~<>&% -",
    "12",
    "3.5",
    "word",
    r"\textbf",
    r"\frac",
    r"\%",
    r"\sqrt",
    "<i>",
    "&lt;",
    "\n",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_mix_keeps_its_figures_and_settles(raw):
    cleaned = clean_text(raw)
    assert re.findall(r"\d", cleaned) == re.findall(r"\d", raw)
    assert clean_text(cleaned) == cleaned


def test_deep_nesting_is_no_error():
    assert "core" in clean_text("\\textbf{" * 3000 + "core" + "}" * 3000)
