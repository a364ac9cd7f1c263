r"""LaTeX inside ordinary prose, turned into plain Unicode.

pylatexenc supplies the table of symbols, but not the parsing: it reads its input as a whole
LaTeX document, so it drops whatever follows a bare %, takes prices for formulas and erases
macros that it does not know. Here, anything that is not clearly LaTeX stays as it is.
"""

import re
import unicodedata

from index_store.clean_macros import ACCENTS, FONT, LAYOUT, OPERATOR, SILENT, symbols

_MAX_DEPTH = 40  # Braces nested deeper than this are left as text.

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\$\$?|[{}^_~]|[^\\${}^_~]+|\\", re.DOTALL)
_FORMULA_END = {
    # A formula may hold another inside braces: $\text{I$^2$C}$.
    "$": re.compile(r"((?:\\.|\{[^{}$]{0,40}\$[^${}]{1,20}\$[^{}$]{0,40}\}|[^\\$]){1,600}+)\$"),
    "$$": re.compile(r"((?:\\.|[^\\$]){1,600})\$\$"),
    r"\(": re.compile(r"(.{1,600}?)\\\)"),
    r"\[": re.compile(r"(.{1,600}?)\\\]"),
}
_SIMPLE = re.compile(r"\w+(?:\.\d+)?|.", re.DOTALL)
_SPACES = re.compile(r"\s*")
_FACTOR = re.compile(r"[\w(]|\\(?!right|[bB]ig)[a-zA-Z]")
_QUOTED = re.compile(r"(?<!\S)\\[`'][a-zA-Z]{3,30}\\?'(?!\w)")  # An escaped quotation mark, not an accent.
_OPTION = re.compile(r"\[([^\[\]]{0,80})\](?=[{\[])")


def latex_to_text(text: str, *, bare_braces: bool = False) -> str:
    """With `bare_braces`, every brace is markup, as in a BibTeX value; else "{a, b}" is a set."""
    if not re.search(r"[\\${]", text):
        return text
    return _Reader(text, bare_braces=bare_braces).read()


def script(sign: str, text: str) -> str:
    """A superscript or subscript on one line: 2^32, x_(t+1)."""
    text = text.strip()
    if sign == "^" and text in ("∘", "°", "′", "®", "™"):
        return text.replace("∘", "°")
    return sign + (text if re.fullmatch(r"[-−+]?\d+(?:\.\d+)?", text) else _grouped(text)) if text else ""


def _grouped(text: str) -> str:
    text = text.strip()
    return text if not text or _SIMPLE.fullmatch(text) or re.fullmatch(r"\([^()]*\)", text) else f"({text})"


def _is_formula(before: str, body: str, after: str) -> bool:
    """Tell "$x$" from the text between two prices."""
    if body[0].isdigit() and after.isdigit() and not re.search(r"(?:\\[a-zA-Z]+|[}^*×])$", body):
        return False
    if re.search(r"\\[a-zA-Z]|[\^_]\{", body):
        return True
    if before.isdigit() and not re.match(r"[\^_<>=×+*]\S*$|\S$", body):
        return False
    words = len(re.findall(r"(?<!\S)[a-zA-Z]{2,}[.,]?(?!\S)", body))
    return words == 0 or (
        words < 6 and body == body.strip() and not body[0].isdigit() and not after.isdigit()
    )


class _Reader:
    def __init__(self, text: str, *, bare_braces: bool = False, math: bool = False, depth: int = 0) -> None:
        self.text, self.at = text, 0
        self.bare_braces, self.math, self.depth = bare_braces or math, math, depth

    def read(self, *, in_group: bool = False) -> str:
        parts: list[str] = []
        while token := _TOKEN.match(self.text, self.at):
            self.at = token.end()
            if token[0] == "}" and in_group:
                break
            parts.append(self._render(token[0]))
        return "".join(parts)

    def _render(self, token: str) -> str:
        if self.depth > _MAX_DEPTH:
            return token
        if token in _FORMULA_END and not self.math and (formula := self._formula(token)) is not None:
            return formula
        if token[0] == "\\" and len(token) > 1:
            self.depth += 1
            text = self._macro(token[1:])
            self.depth -= 1
            return text
        if token == "{":
            is_markup = self.bare_braces or self._next() in ("\\", "}")
            inner = self._group()
            return inner if is_markup else "{" + inner + "}" * (self.text[self.at - 1] == "}")
        if token in ("^", "_") and self._next() == "{":
            inner = self._argument()
            runs_on = self.math and self._next().isalnum() and inner[-1:].isalnum()
            return f"{token}({inner})" if runs_on else script(token, inner)
        if token == "^" and self.text.startswith("\\circ", self.at):
            return script(token, self._argument())
        return {"~": " ", "$": ""}.get(token, token) if self.math else token

    def _next(self) -> str:
        return self.text[self.at : self.at + 1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def _group(self) -> str:
        self.depth += 1
        inner = self.read(in_group=True)
        self.depth -= 1
        return inner

    def _argument(self) -> str:
        self._take(_SPACES)
        if self._next() in ("", "}"):
            return ""
        if self._next() == "\\" and (token := self._take(_TOKEN)):
            return self._render(token[0])
        self.at += 1
        return self._group() if self.text[self.at - 1] == "{" else self.text[self.at - 1]

    def _formula(self, opener: str) -> str | None:
        found = _FORMULA_END[opener].match(self.text, self.at)
        before = self.text[max(self.at - 2, 0) : self.at - 1]
        if not found or (opener == "$" and not _is_formula(before, found[1], self.text[found.end() :][:1])):
            return None
        self.at = found.end()
        # Markdown sites make authors double the backslash: \\{, \\%.
        body = re.sub(r"\\\\(?=[{}%|;,#]|[a-zA-Z]{2})", r"\\", found[1])
        text = _Reader(body, math=True, depth=self.depth + 1).read()
        return re.sub(r"(?<=\() +| (?=\))", "", text)

    def _macro(self, name: str) -> str:
        if name == "\\" and self._next() in ("%", "&", "#"):
            return ""
        if name in ACCENTS:
            return self._accent(name)
        if font := FONT.fullmatch(name):
            return font["glued"] or self._prose()
        if SILENT.fullmatch(name):
            self.at += name in ("left", "right") and self._next() == "."
            if name.isalpha() and name != "xspace":
                self._take(_SPACES)
            return ""
        if OPERATOR.fullmatch(name):
            return self._operator(name)
        if (text := self._with_arguments(name)) is not None:
            return text
        if name in symbols():
            symbol = symbols()[name]
            if self.bare_braces and not self.math and symbol.isalpha() and symbol < "ɐ":
                self._take(_SPACES)  # "Bj\o rn" is one word.
            return symbol
        return self._unknown(name)

    def _prose(self) -> str:
        self._take(_SPACES)
        return self._argument() if self._next() == "{" else ""

    def _operator(self, name: str) -> str:
        start = self.at - len(name) - 1
        before = " " if start and (self.text[start - 1].isalnum() or self.text[start - 1] == "}") else ""
        if self._next() == "{":
            return f"{before}{name} {_grouped(self._argument())}"
        sized = self.text.startswith(("\\left", "\\big", "\\Big"), self.at)
        return before + name + " " * ((self._next() == "\\" and not sized) or self._next().isdigit())

    def _accent(self, name: str) -> str:
        if name in "`'" and _QUOTED.match(self.text, self.at - 2) and not self.bare_braces:
            return name
        if len(name) == 1 and self._next() not in ("{", "\\") and not self._next().isalpha():
            if not name.isalpha():
                return name
            if not self.bare_braces:
                return self._unknown(name)
        base = self._argument().replace("ı", "i").replace("ȷ", "j")
        if not base:
            return "" if name.isalpha() else name
        return unicodedata.normalize("NFC", base[0] + ACCENTS[name]) + base[1:]

    def _with_arguments(self, name: str) -> str | None:
        if name in ("frac", "tfrac", "dfrac", "nicefrac"):
            top, bottom = self._argument().strip(), self._argument().strip()
            bottom = bottom if re.fullmatch(r"√?(?:[\d.]+|\w)", bottom) else f"({bottom})"
            fraction = f"{_grouped(top)}/{bottom}"
            return f"({fraction})" if _FACTOR.match(self.text, self.at) else fraction
        if name == "sqrt":
            degree = self._take(_OPTION)
            inner = self._argument().strip()
            if degree:
                return f"{_grouped(inner)}^(1/{degree[1]})"
            alone = re.fullmatch(r"[\d.]+|\w", inner) and not self._next().isalnum()
            return f"√{inner}" if alone else f"√({inner})"
        if name in ("textsuperscript", "textsubscript"):
            return script("^" if name == "textsuperscript" else "_", self._argument())
        if name == "ensuremath":
            return self._argument()
        if name in ("footnote", "thanks"):
            return f" ({self._argument().strip()})"
        if name == "href":
            address, label = self._argument(), self._prose()
            return address if label in address else f"{label} ({address})"
        if name in ("cite", "citep", "citet"):
            notes = [note[1] for note in (self._take(_OPTION), self._take(_OPTION)) if note and note[1]]
            return f"[{', '.join([self._argument(), *notes])}]"
        if LAYOUT.fullmatch(name) and (self._take(_OPTION) or self._next() == "{"):
            self._argument()
            return self._prose() if name == "textcolor" else ""
        return None

    def _unknown(self, name: str) -> str:
        """An author's own macro. Its name, such as \\ours, is often the only word for the thing."""
        if not name.isalpha():
            return "\\" + name
        if self._next() == "{":
            inner = self._argument()
            return f"{name}({inner})" if inner else name
        start = self.at - len(name) - 1
        in_path = not self.math and start and (self.text[start - 1].isalnum() or self.text[start - 1] == ":")
        return "\\" + name if in_path else name
