"""From a path to a stream of text: unpacking, encodings, and files that are not text at all."""

import codecs
import gzip
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from index_store.clean import COLOUR_CODE
from index_store.errors import CitewellError
from index_store.readers import limits

HEAD_BYTES = 1 << 18  # Enough of a file to tell its encoding and its format.

EXPORT_INSTEAD = "Export the references, with abstracts, as RIS, BibTeX or CSV."
_FOREIGN = {
    rb"\s*%PDF-": "a PDF, which Citewell does not read. Add it to a reference manager such as Zotero",
    rb"\xd0\xcf\x11\xe0": "an old Excel or Word file (.xls, .doc) or one with a password, "
    "which Citewell does not read. Save it as .xlsx, CSV or plain text",
    rb"\{\\rtf": "an RTF document, which Citewell does not read. Save it as plain text",
    rb"SQLite format 3": "an SQLite database, which Citewell does not read. Open it in its own program",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image, which Citewell does not read. Look the papers up",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|\x1f\x8b|(?s:.{257})ustar[\0 ]": "an archive, "
    "which Citewell does not read. Unpack it",
}
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    """Files that were joined or edited by hand mix UTF-8 with Windows-1252."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("citewell-cp1252", _as_windows_text)


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The file's content, unpacked if it is gzipped, and known to be within the size limit."""
    if path.stat().st_size > limits.MAX_FILE_BYTES:
        raise limits.file_too_large()
    with path.open("rb") as file:
        if not peek(file).startswith(b"\x1f\x8b"):
            yield file
            return
        with gzip.open(file) as unpacked:
            if unpacked.seek(limits.MAX_FILE_BYTES + 1) > limits.MAX_FILE_BYTES:
                raise limits.file_too_large()
            unpacked.seek(0)
            yield cast(IO[bytes], unpacked)


def peek(file: IO[bytes]) -> bytes:
    head = file.read(HEAD_BYTES)
    file.seek(0)
    return head


def open_text(file: IO[bytes]) -> IO[str]:
    head = peek(file)
    for signature, what in _FOREIGN.items():
        if re.match(signature, head):
            raise CitewellError(f"This is {what}, and add an export or text file of the abstracts.")
    encoding = _marked_encoding(head)
    sample = head.decode(encoding or "latin-1", "replace").rstrip("\0\x1a")
    if len(re.findall("[\0-\x08\x0e-\x19\ue000-\uf8ff\ufffd]", sample)) > len(sample) / 50 or (
        head and not sample and not encoding
    ):
        raise CitewellError(f"This is a binary file, not text. {EXPORT_INSTEAD}")
    encoding = encoding or _guessed_encoding(file)
    return io.TextIOWrapper(file, encoding, "citewell-cp1252" if "utf-8" in encoding else "replace")


def head_of(text: IO[str]) -> str:
    """The start of the text, which is left unread."""
    head = text.read(HEAD_BYTES)
    text.seek(0)
    return head.replace("\ufeff", "").replace("\xa0", " ")


def lines(text: IO[str]) -> Iterator[tuple[int, str]]:
    """Numbered lines, without line ends or the byte-order marks that joined files have in the middle."""
    for number, line in enumerate(iter(lambda: text.readline(limits.MAX_RECORD_CHARS + 1), ""), 1):
        if len(line) > limits.MAX_RECORD_CHARS:
            raise limits.record_too_large(f"line {number}")
        if "\x1b" in line:
            line = COLOUR_CODE.sub("", line)
        yield number, line.rstrip("\n\x1a").lstrip("\ufeff").replace("\0", "").replace("\xa0", " ")


def _marked_encoding(head: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    # Latin text in UTF-16 has a zero in every other byte.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 3 and min(even, odd) < len(head) / 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    declared = re.match(
        rb"""<\?xml[^>]*encoding=["']((?:iso-8859-(?:[2-9]|15)|windows-125[0-8]))["']""", head, re.I
    )
    return declared[1].decode() if declared else None


def _guessed_encoding(file: IO[bytes]) -> str:
    sample = b""
    while len(sample) < HEAD_BYTES and (chunk := file.read(HEAD_BYTES)):
        sample += b"" if chunk.isascii() else chunk
    file.seek(0)
    decoded = sample.decode("utf-8", "replace")
    broken = decoded.count("\ufffd")
    if broken <= len(re.findall("[^\0-\x7f\ufffd]", decoded)):
        return "utf-8"
    # Whole words outside ASCII mean another script. Only then is there enough evidence for a detector.
    if sum(map(len, re.findall(rb"[\x80-\xff]{4,}", sample))) > broken / 3:
        from charset_normalizer import from_bytes

        scripts = ["cp1251", "gb18030", "cp932", "cp949", "big5", "cp1253", "cp1255", "cp1256", "koi8_r"]
        if match := from_bytes(sample.rpartition(b"\n")[0] or sample, cp_isolation=scripts).best():
            return match.encoding
    return min(("cp1252", "mac_roman", "cp1250", "cp850"), key=lambda name: _oddities(sample, name))


def _oddities(sample: bytes, encoding: str) -> int:
    """How often a wrong encoding shows: "MŸller", "Caf‚", "Wa³êsa"."""
    odd = r"[\ufffdƒˆ˜¤¦¨¯¸─-▓]|[a-z][À-ÖØ-ÞŒŠŽŸ]|[A-Z][ŸŽ][a-z]|[a-zA-Z][‚„†‡‰‹›¡-¬°-³¶¹-¿][^\W\d]|[a-z]‚"
    return len(re.findall(odd, sample.decode(encoding, "replace")))
