"""What each LaTeX macro stands for."""

import re
import unicodedata
from functools import cache

ACCENTS = {
    macro: unicodedata.lookup(f"COMBINING {mark}")
    for mark, macros in {
        "GRAVE ACCENT": "`",
        "ACUTE ACCENT": "' ’",
        "CIRCUMFLEX ACCENT": "^ hat widehat",
        "TILDE": "~ tilde Tilde widetilde",
        "MACRON": "= bar overline",
        "BREVE": "u",
        "DOT ABOVE": ". dot",
        "DIAERESIS": '" ddot',
        "RING ABOVE": "r",
        "DOUBLE ACUTE ACCENT": "H",
        "CARON": "v check",
        "DOT BELOW": "d",
        "CEDILLA": "c",
        "OGONEK": "k",
        "MACRON BELOW": "b",
        "RIGHT ARROW ABOVE": "vec",
    }.items()
    for macro in macros.split()
}

FONT = re.compile(
    r"(?:text(?:bf|it|tt|sc|sf|rm|up|sl|md|normal)|math(?:cal|bb|bf|rm|tt|sf|it|frak|scr|ds))(?P<glued>[A-Z]\w*)?"
    r"|text|emph|underline|uline|[mh]box|bm|boldsymbol|pmb|operatorname|enquote|url|path|mathop|mathrel"
)
SILENT = re.compile(
    r"em|it|bf|rm|sf|tt|sc|sl|cal|(?:sc|it|up)shape|bfseries|(?:tt|sf|rm)family|selectfont|noindent|xspace"
    r"|tiny|small|(?:footnote|script|normal)size|[lL]arge|left|right|middle|[bB]igg?[lrm]?|nonumber"
    r"|(?:display|text|script)style|(?:no)?limits|protect|relax|[-/!@]"
)
LAYOUT = re.compile(r"(?:text)?color|fontfamily|[hv]space|label|begin|end")  # The argument is not prose.
OPERATOR = re.compile(r"log|ln|lg|exp|min|max|sup|inf|lim|arg|det|dim|deg|gcd|Pr|b?mod|(?:sin|cos|tan)h?")
_SYMBOLS = {
    **dict.fromkeys([*",;: \\", "quad", "qquad", "par", "newline", "item"], " "),
    **{sign: sign for sign in "%&#$_{}*[]()<>+"},
    **{"textless": "<", "textgreater": ">", "lt": "<", "gt": ">", "textbackslash": "\\", "textbar": "|"},
    **{"textasciitilde": "~", "textasciicircum": "^", "textunderscore": "_", "textdollar": "$"},
    **{"textbraceleft": "{", "textbraceright": "}", "textquotesingle": "'", "textquotedbl": '"'},
    **{"|": "‖", "lVert": "‖", "rVert": "‖", "Vert": "‖", "mid": "|", "sim": "~", "ast": "*", "star": "*"},
    **{"epsilon": "ε", "phi": "φ", "ell": "ℓ", "le": "≤", "ge": "≥", "ne": "≠", "neq": "≠", "to": "→"},
    **{"lor": "∨", "land": "∧", "setminus": "∖", "top": "⊤", "perp": "⊥", "ie": "i.e.", "eg": "e.g."},
    **{"i": "ı", "j": "ȷ", "not": "¬", "LaTeX": "LaTeX", "TeX": "TeX", "etal": "et al."},
    **{"mapsto": "↦", "dots": "…", "ldots": "…", "prime": "′", "circ": "∘"},
}


@cache
def symbols() -> dict[str, str]:
    from pylatexenc.latex2text import get_default_latex_context_db

    specs = get_default_latex_context_db().iter_macro_specs()
    table = {spec.macroname: spec.simplify_repl for spec in specs}
    return {k: v for k, v in table.items() if isinstance(v, str) and len(v) == 1 and v.strip()} | _SYMBOLS
