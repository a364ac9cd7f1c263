"""Plain text and Markdown: abstracts parted by blank lines, with or without titles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

from index_store.readers.fields import Entry
from index_store.readers.text_blocks import Block, Unwrapper, blocks

_WHOLE_ABSTRACT = 600  # Characters. Two paragraphs of this length are two papers, not two parts of one.

_LIST_WORDS = r"(?:accepted |selected |my )?(?:papers?|abstracts?|posters?|orals?|spotlights?|proceedings)"
_VENUE = re.compile(
    rf"(?:{_LIST_WORDS}(?: from| of| at|:| [-–—])? )?(?P<venue>[^\W\d][\w&./ -]{{1,70}}?)[ ,-]*"
    rf"(?P<year>(?:19|20)\d\d)(?P<tail>[ :–—-]*{_LIST_WORDS}\b.{{0,30}})?:?",
    re.IGNORECASE,
)
_LIST_HEADING = re.compile(
    r"(?:\S+ ){0,3}(?:papers|abstracts|notes|reading list|references|bibliography)"
    r"(?: (?:on|about|for|to|from) .*)?:?",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?:abstract|paper|entry)? ?#?\d{1,5}[.:]?", re.IGNORECASE)
_SECTION = re.compile(
    r"[*_]*(?:background|introduction|objectives?|aims?|purpose|design|(?:materials and )?methods?|results?"
    r"|findings|discussion|conclusions?|interpretation|significance|funding)[*_]*(?::|$)",
    re.IGNORECASE,
)
_NAME = r"[^\W\da-z][\w.'’-]*(?: (?:[^\W\da-z][\w.'’-]*|van|von|de[nrl]?|d[ai])){0,4}"
_BYLINE = re.compile(rf"[*_]*(?:[Bb]y )?({_NAME}(?:(?:[,;] |,? and |,? & ){_NAME})*(?: et al\.)?)[*_]*")
_LINKED_TITLE = re.compile(r"\[(.+)\]\((https?://\S+)\)")


@dataclass
class _Group:
    """A title, if any, and all that follows it up to the next."""

    line: int
    title: Block | None = None
    fields: dict[str, str] = field(default_factory=dict)
    paragraphs: list[Block] = field(default_factory=list)
    is_one_paper: bool = False

    @property
    def is_compact(self) -> bool:
        """A bare title sits right on its abstract, so a blank line ends the paper."""
        return bool(
            self.title
            and self.title.kind == "line"
            and self.paragraphs
            and self.title.touches(self.paragraphs[0])
        )


def read_text(text: IO[str]) -> Iterator[Entry]:
    found = blocks(text)
    unwrap = Unwrapper([block.text for block in found])
    groups = list(_groups(found))
    titles = sum(bool(group.title and group.paragraphs and not _venue(group.title.text)) for group in groups)
    shared: dict[str, str] = {}
    for group in groups:
        title = unwrap(group.title.text) if group.title else ""
        if group.title and group.title.kind != "title" and not group.fields:
            if (venue := _venue(title)) is not None:
                shared, title = venue, ""
            elif _heads_a_list(group, titles):
                title = ""
        fields = shared | {name: unwrap(value) for name, value in group.fields.items()}
        if link := _LINKED_TITLE.fullmatch(title):
            title, fields["url"] = link[1], link[2]
        if not group.paragraphs and group.title and title:
            if group.title.kind == "line" and not group.fields and group is groups[-1]:
                yield Entry(f"line {group.line}", fields | {"abstract": title})
            elif group is not groups[0] or group.fields:
                yield Entry(f"line {group.line}", {"title": title})
        for number, parts in enumerate(_abstracts(group, is_titled=bool(title))):
            original = "\n\n".join(part.text for part in parts)
            own = shared if number else fields | {"title": title}
            line = group.line if title and not number else parts[0].line
            yield Entry(f"line {line}", own | {"abstract": unwrap(original)}, original=original)


def _groups(found: list[Block]) -> Iterator[_Group]:
    group = _Group(1)
    for block in _bylines_apart(found):
        if block.kind in ("heading", "line") and _SECTION.fullmatch(block.text):
            block = Block(block.line, "paragraph", block.text.rstrip(":") + ":")
        if block.kind == "line" and re.fullmatch(r"https?://\S+", block.text):
            block = Block(block.line, "url", block.text)
        awaits_abstract = not group.paragraphs and group.title and not _venue(group.title.text)
        if awaits_abstract and block.kind != "heading" and (names := _byline(block)):
            group.fields.setdefault("authors", names)
        elif block.kind == "paragraph" or (
            block.kind == "line" and group.is_one_paper and not group.paragraphs
        ):
            group.paragraphs.append(block)
        elif block.kind == "heading" and group.title and group.title.kind == "title" and awaits_abstract:
            continue  # Front matter gave the title already.
        elif block.kind in ("heading", "line", "title"):
            yield from [group] if group.title or group.paragraphs else []
            carried = {} if group.title or group.paragraphs else group.fields
            block.text = re.sub(r'^"(.*)"$', r"\1", block.text)
            group = _Group(block.line, block, carried)
        elif block.kind == "abstract":
            if group.is_one_paper or (group.paragraphs and not group.title):
                yield group
                group = _Group(block.line)
            group.is_one_paper = True
            group.paragraphs += [block] if block.text else []
        else:
            group.fields[block.kind] = block.text
    yield group


def _bylines_apart(found: list[Block]) -> Iterator[Block]:
    for block in found:
        title, _, last = block.text.rpartition("\n")
        byline = Block(block.line + block.text.count("\n"), "line", last)
        is_pair = block.kind == "line" and title and _byline(byline)
        yield from (Block(block.line, "line", title), byline) if is_pair else (block,)


def _byline(block: Block) -> str | None:
    if block.kind in ("line", "paragraph") and len(block.text) < 1000:
        found = _BYLINE.fullmatch(block.text.replace("\n", " "))
        if found and (
            re.search(r"[,;&]| et al", found[1]) or found[0].lstrip("*_").lower().startswith("by ")
        ):
            return found[1]
    return None


def _venue(heading: str) -> dict[str, str] | None:
    """The venue and year in a heading such as "ICML 2025 Papers"."""
    found = _VENUE.fullmatch(heading.strip("*_ "))
    if not found:
        return None
    venue = found["venue"]
    is_acronym = len(venue.split()) <= 2 and re.search(r"[A-Z].*[A-Z]", venue.split()[0])
    is_meeting = re.search(r"conference|workshop|symposium|meeting|congress", venue, re.IGNORECASE)
    if _LIST_HEADING.fullmatch(venue):
        return {}
    if found["tail"] or found.start("venue") or is_acronym or is_meeting:
        return {"venue": venue, "year": found["year"]}
    return None


def _heads_a_list(group: _Group, titles: int) -> bool:
    """Whether the line above these paragraphs names a collection, and not a paper."""
    assert group.title
    if _NUMBERED.fullmatch(group.title.text):
        return True
    if group.is_one_paper:
        return False
    if _LIST_HEADING.fullmatch(group.title.text):
        return True
    sizes = [sum(len(part.text) for part in parts) for parts in _abstracts(group, is_titled=titles > 1)]
    longest = max(sizes, default=0)
    abstracts = sum(size > longest / 3 for size in sizes)
    is_brief = len(group.title.text.split()) < (4 if titles > 1 or group.title.kind == "heading" else 8)
    return not group.is_compact and (abstracts > 3 or (abstracts > 1 and is_brief))


def _abstracts(group: _Group, *, is_titled: bool) -> Iterator[list[Block]]:
    """The group's paragraphs, gathered into abstracts."""
    parts: list[Block] = []
    size = 0
    for block in group.paragraphs:
        is_section = _SECTION.match(block.text) and not re.match(
            r"\W*(?:background|introduction)", block.text, re.I
        )
        continues = is_section or (parts and _SECTION.fullmatch(parts[-1].text))
        is_brief = min(size, len(block.text)) < _WHOLE_ABSTRACT / (4 if group.is_compact else 1)
        is_part = is_titled and (group.is_one_paper or is_brief)
        if parts and not (continues or is_part):
            yield parts
            parts, size, is_titled = [], 0, False
        parts.append(block)
        size += len(block.text)
    if parts:
        yield parts
