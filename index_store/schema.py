"""The library's format. Entry n turns version n into n + 1: append to the list, never edit it."""

MIGRATIONS: list[list[str]] = [
    [
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID",
        "INSERT INTO settings VALUES ('revision', 0)",
        # What a paper's records add up to. `authors` is a JSON list.
        """CREATE TABLE papers (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
            title TEXT, authors TEXT NOT NULL, year INTEGER, venue TEXT, url TEXT, doi TEXT,
            abstract TEXT NOT NULL)""",
        # What each file said about a paper, as JSON. The record of the highest rank has the last word.
        """CREATE TABLE records (
            source TEXT NOT NULL, digest BLOB NOT NULL,
            paper TEXT NOT NULL REFERENCES papers (id) ON DELETE CASCADE,
            key TEXT, rank INTEGER NOT NULL, fields TEXT NOT NULL,
            UNIQUE (digest, source))""",
        "CREATE INDEX records_by_paper ON records (paper)",
        # Hashes of identifiers and phrases, to find the few papers that a new record could be.
        """CREATE TABLE marks (
            mark INTEGER NOT NULL, paper TEXT NOT NULL REFERENCES papers (id) ON DELETE CASCADE,
            PRIMARY KEY (mark, paper)) WITHOUT ROWID""",
        "CREATE INDEX marks_by_paper ON marks (paper)",
        # Little-endian float32, under a hash of the embedder's name and the embedded text.
        "CREATE TABLE vectors (hash TEXT PRIMARY KEY, vector BLOB NOT NULL)",
        # A paper has all of its chunks for an embedder, each with its vector, or none.
        """CREATE TABLE chunks (
            paper TEXT NOT NULL REFERENCES papers (id) ON DELETE CASCADE, embedder TEXT NOT NULL,
            start INTEGER NOT NULL, end INTEGER NOT NULL, hash TEXT NOT NULL REFERENCES vectors,
            PRIMARY KEY (paper, embedder, start)) WITHOUT ROWID""",
        "CREATE INDEX chunks_by_hash ON chunks (hash)",
        # Its rowid is the paper's number.
        """CREATE VIRTUAL TABLE keywords USING fts5 (
            title, abstract, tokenize = 'porter unicode61 remove_diacritics 2')""",
        """CREATE TRIGGER forget_keywords AFTER DELETE ON papers
            BEGIN DELETE FROM keywords WHERE rowid = old.number; END""",
    ],
    [
        # Counts changes to the papers alone, where `revision` also counts those to their vectors.
        "INSERT INTO settings VALUES ('edition', 0)",
        *(
            f"""CREATE TRIGGER count_{change.lower()} AFTER {change} ON papers
                BEGIN UPDATE settings SET value = value + 1 WHERE name = 'edition'; END"""
            for change in ("INSERT", "UPDATE", "DELETE")
        ),
        # The owner is empty unless the chat was made behind a password.
        "CREATE TABLE chats (id TEXT PRIMARY KEY, owner TEXT NOT NULL, title TEXT NOT NULL, updated REAL NOT NULL)",
        """CREATE TABLE turns (
            number INTEGER PRIMARY KEY, chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
            content TEXT NOT NULL)""",
        "CREATE INDEX turns_by_chat ON turns (chat)",
        # JSON that is slow to work out from the papers, with the revision that it shows. It can be deleted.
        "CREATE TABLE derived (name TEXT PRIMARY KEY, revision INTEGER NOT NULL, content TEXT NOT NULL)",
    ],
]
