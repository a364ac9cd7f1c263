"""Lists of authors, in the many ways that exports write them. Each name stays as written."""

import re
from typing import Any

from index_store.clean import clean_text
from index_store.errors import CitewellError
from index_store.readers import limits

_QUOTED_NAME = re.compile(r"""'([^']+)'|"([^"]+)\"""")
_INITIALS = re.compile(r"(?:[^\W\da-z]\.?[ -]?){1,4}|Jr\.?|Sr\.?")
_NOT_A_NAME = re.compile(r"others|et al\.?|\W*(?:no author name available|n/a|nan|null)?\W*", re.IGNORECASE)


def author_names(value: Any) -> tuple[str, ...]:
    people = _split(value) if isinstance(value, str) else value if isinstance(value, list) else [value]
    if len(people) > limits.MAX_AUTHORS:
        raise CitewellError(f"The list of authors is over the limit of {limits.MAX_AUTHORS:,}. Shorten it.")
    names = (clean_text(_name(person)[: limits.MAX_FIELD_CHARS]) for person in people)
    return tuple(name for name in names if not _NOT_A_NAME.fullmatch(name[:80]))


def _name(person: Any) -> str:
    if not isinstance(person, dict):
        return person if isinstance(person, str) else ""

    def part(*keys: str) -> str:
        return next((name for key in keys if (name := _name(person.get(key)))), "")

    family = f"{part('non-dropping-particle')} {part('family', 'lastName', 'last_name', 'last')}".strip()
    given = f"{part('given', 'firstName', 'first_name', 'first')} {part('dropping-particle')}".strip()
    whole = part(
        "literal", "name", "fullname", "fullName", "full_name", "display_name", "author", "raw_author_name"
    )
    return whole or ", ".join(filter(None, (family, given, part("suffix"))))


def _split(text: str) -> list[str]:
    text = text.strip()
    if text.startswith(("['", '["')):  # A list that pandas wrote into a cell.
        return [single or double for single, double in _QUOTED_NAME.findall(text)]
    for separator in (r";(?<!&amp;)", r"\|", r"\n"):
        if re.search(separator, text):
            return re.split(separator, text)
    return [name for part in re.split(r",? (?:and|&) ", text) for name in _split_at_commas(part)]


def _split_at_commas(text: str) -> list[str]:
    """Commas part people ("Ann Lee, Bo Wu"), or the halves of a name ("Lee, Ann"), or both."""
    parts = [part.strip() for part in text.split(",") if part.strip()]
    if len(parts) == 2 and any(" " not in part for part in parts):
        return [", ".join(parts)]
    closed = len(parts) > 1 and text.count(".") == 1  # PubMed ends its list with one: "Lee A, Wu BC."
    names: list[str] = []
    for part in parts:
        if names and names[-1].count(",") < 2 and _INITIALS.fullmatch(part):
            names[-1] += f", {part}"
        else:
            names.append(part.removesuffix(".") if closed else part)
    return names
