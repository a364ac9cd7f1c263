-- A library of format version 1, with the toy embedder's vectors in 32 dimensions.
PRAGMA user_version = 1;
CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
INSERT INTO settings (name, value) VALUES
  ('embedder', 'toy'),
  ('revision', 4);
CREATE TABLE papers ( number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, title TEXT, authors TEXT NOT NULL, year INTEGER, venue TEXT, url TEXT, doi TEXT, abstract TEXT NOT NULL);
INSERT INTO papers (number, id, title, authors, year, venue, url, doi, abstract) VALUES
  (1, '7dfecd36c7', 'Short naps and the recall of word lists', '["Author, A.", "Writer, B."]', 2021, NULL, NULL, NULL, 'Sleep is thought to protect new memories from interference. We asked 120 students to learn lists of unrelated words and then either to nap or to watch a quiet film. Naps improved recall by 71% on the following morning, and the gain grew with the time spent in slow-wave sleep.'),
  (2, '8a05ed70b3', 'Fin regeneration in adult zebrafish', '["Other, C."]', 2019, NULL, NULL, NULL, 'Zebrafish regrow an amputated fin within weeks. Tracing single cells through the blastema, we found that bone returns from mature osteoblasts which lose and later regain their identity.'),
  (3, '4a40d7de23', NULL, '[]', NULL, NULL, NULL, NULL, 'We propose SockNet, a 9% faster sorter.');
CREATE TABLE records ( source TEXT NOT NULL, digest BLOB NOT NULL, paper TEXT NOT NULL REFERENCES papers (id) ON DELETE CASCADE, key TEXT, rank INTEGER NOT NULL, fields TEXT NOT NULL, UNIQUE (digest, source));
INSERT INTO records (source, digest, paper, key, rank, fields) VALUES
  ('/papers/p.jsonl', X'DE8A0A2F020FE4625D8724E7BC4A715E', '7dfecd36c7', 'n1', 1, '{"abstract": "Sleep is thought to protect new memories from interference. We asked 120 students to learn lists of unrelated words and then either to nap or to watch a quiet film. Naps improved recall by 71% on the following morning, and the gain grew with the time spent in slow-wave sleep.", "authors": ["Author, A.", "Writer, B."], "key": "n1", "title": "Short naps and the recall of word lists", "year": 2021}'),
  ('/papers/p.jsonl', X'3FF7DE63499B1CBAB142C6F05A26670D', '8a05ed70b3', NULL, 1, '{"abstract": "Zebrafish regrow an amputated fin within weeks. Tracing single cells through the blastema, we found that bone returns from mature osteoblasts which lose and later regain their identity.", "authors": ["Other, C."], "title": "Fin regeneration in adult zebrafish", "year": 2019}'),
  ('/papers/p.jsonl', X'1C3D6AD4971F2D64BF0BEC367785F1A6', '4a40d7de23', NULL, -1, '{"abstract": "We propose SockNet, a 9% faster sorter.", "original": "We propose SockNet, a 9\\% faster sorter."}');
CREATE INDEX records_by_paper ON records (paper);
CREATE TABLE marks ( mark INTEGER NOT NULL, paper TEXT NOT NULL REFERENCES papers (id) ON DELETE CASCADE, PRIMARY KEY (mark, paper)) WITHOUT ROWID;
INSERT INTO marks (mark, paper) VALUES
  (57001320928855, '4a40d7de23'),
  (158529660407970, '4a40d7de23'),
  (169491665020115, '4a40d7de23'),
  (196143633989170, '4a40d7de23'),
  (230066847056114, '4a40d7de23'),
  (25296032140039, '7dfecd36c7'),
  (34475244916819, '7dfecd36c7'),
  (64487171749862, '7dfecd36c7'),
  (85916345179259, '7dfecd36c7'),
  (93448915499334, '7dfecd36c7'),
  (141026299668919, '7dfecd36c7'),
  (167963305850295, '7dfecd36c7'),
  (266561524642215, '7dfecd36c7'),
  (47760417761832, '8a05ed70b3'),
  (85545232401834, '8a05ed70b3'),
  (152661626773684, '8a05ed70b3'),
  (181787980324610, '8a05ed70b3'),
  (245856232728344, '8a05ed70b3'),
  (253660782638282, '8a05ed70b3'),
  (270561762949797, '8a05ed70b3'),
  (270878422258377, '8a05ed70b3');
CREATE INDEX marks_by_paper ON marks (paper);
CREATE TABLE vectors (hash TEXT PRIMARY KEY, vector BLOB NOT NULL);
INSERT INTO vectors (hash, vector) VALUES
  ('cd44bbade06a6c93865149b9', X'0000000000000000ABAAAA3EABAAAA3E00000000ABAAAA3E0000000000000000ABAAAA3EABAA2A3F000000000000000000000000000000000000000000000000000000000000000000000000ABAAAA3E000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000'),
  ('22c3f32e013ceb34b0fff2c2', X'000000009F88BC3D9F88BC3E77668D3E000000009F88BC3D9F88BC3E000000000000000077668D3E9F883C3E9F88BC3D9F883C3E9F88BC3D9F88BC3E9F88BC3D000000009F88BC3D9F88BC3E000000009F883C3E9F88BC3D9F88BC3D9F88BC3D000000009F88BC3D9F88BC3D9F88BC3D9F88BC3D9F88BC3D77668D3E9F88BC3D'),
  ('fd3849d24212576981e547fa', X'000000003E50053E3E50053E000000003E50853E3E50053E3E50053E3E50053E3E50853E000000005DF8C73E3E50053E00000000000000003E50853E000000003E50853E000000005DF8C73E3E50053E00000000000000003E50053E3E50853E000000003E50053E00000000000000003E50053E5DF8C73E3E50053E3E50053E');
CREATE TABLE chunks ( paper TEXT NOT NULL REFERENCES papers (id) ON DELETE CASCADE, embedder TEXT NOT NULL, start INTEGER NOT NULL, end INTEGER NOT NULL, hash TEXT NOT NULL REFERENCES vectors, PRIMARY KEY (paper, embedder, start)) WITHOUT ROWID;
INSERT INTO chunks (paper, embedder, start, end, hash) VALUES
  ('4a40d7de23', 'toy', 0, 39, 'cd44bbade06a6c93865149b9'),
  ('7dfecd36c7', 'toy', 0, 276, '22c3f32e013ceb34b0fff2c2'),
  ('8a05ed70b3', 'toy', 0, 185, 'fd3849d24212576981e547fa');
CREATE INDEX chunks_by_hash ON chunks (hash);
CREATE VIRTUAL TABLE keywords USING fts5 ( title, abstract, tokenize = 'porter unicode61 remove_diacritics 2');
INSERT INTO keywords (rowid, title, abstract) VALUES
  (1, 'Short naps and the recall of word lists', 'Sleep is thought to protect new memories from interference. We asked 120 students to learn lists of unrelated words and then either to nap or to watch a quiet film. Naps improved recall by 71% on the following morning, and the gain grew with the time spent in slow-wave sleep.'),
  (2, 'Fin regeneration in adult zebrafish', 'Zebrafish regrow an amputated fin within weeks. Tracing single cells through the blastema, we found that bone returns from mature osteoblasts which lose and later regain their identity.'),
  (3, '', 'We propose SockNet, a 9% faster sorter.');
CREATE TRIGGER forget_keywords AFTER DELETE ON papers BEGIN DELETE FROM keywords WHERE rowid = old.number; END;
