"""The powers and indices of cleaned text, such as O(n^2) and x_(t+1), as HTML. Nothing else is markup."""

import re

from markupsafe import Markup, escape

_GROUP = r"\((?P<group>(?:[^()]|\([^()]{0,40}\)){1,60})\)"
_SCRIPT = re.compile(
    # The first alternative passes over web addresses and snake_case names.
    r"https?://\S+|\b(?!log_|max_|min_)[^\W_]{3,}_\w+|_[^\W\d_]{4,}"
    rf"|(?<=[^\s^_(])(?P<sign>[_^])(?:{_GROUP}|(?P<simple>[-−+]?\d+(?:\.\d+)?|[^\W_]+|[*∗+∞†⊤′]))"
)


def typeset(text: str) -> Markup:
    html, done = Markup(), 0
    for match in _SCRIPT.finditer(text):
        if match["sign"]:
            tag = Markup("<sup>{}</sup>" if match["sign"] == "^" else "<sub>{}</sub>")
            html += escape(text[done : match.start()]) + tag.format(
                typeset(match["group"] or match["simple"])
            )
            done = match.end()
    return html + escape(text[done:])
