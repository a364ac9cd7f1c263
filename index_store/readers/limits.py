"""How much a file may hold. Each limit is far above what real exports need."""

from index_store.errors import CitewellError

MAX_FILE_BYTES = 500_000_000  # On disk, and again when unpacked.
MAX_RECORDS = 1_000_000
MAX_RECORD_CHARS = 5_000_000  # Physics papers list thousands of authors, each with an address.
MAX_FIELD_CHARS = 100_000  # An abstract, a title or a name.
MAX_AUTHORS = 50_000
MAX_DEPTH = 100


def file_too_large() -> CitewellError:
    return CitewellError(
        f"The file is larger than the limit of {MAX_FILE_BYTES // 10**6} MB, packed or unpacked. "
        "Export it in several parts."
    )


def too_many_records() -> CitewellError:
    return CitewellError(
        f"The file is over the limit of {MAX_RECORDS:,} records. Export it in several parts."
    )


def record_too_large(where: str) -> CitewellError:
    return CitewellError(
        f"The record at {where} is larger than the limit of {MAX_RECORD_CHARS:,} characters, "
        "so reading stopped there. Shorten or remove that record."
    )


def too_deep() -> CitewellError:
    return CitewellError(
        f"The file is nested deeper than the limit of {MAX_DEPTH} levels. Export a plain list of records."
    )
