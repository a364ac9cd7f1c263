-- A library of format version 2, with a saved chat. Every later version must open it.
PRAGMA user_version = 2;
CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
INSERT INTO settings (name, value) VALUES
  ('edition', 0),
  ('embedder', 'toy'),
  ('revision', 5);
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
CREATE TABLE chats (id TEXT PRIMARY KEY, owner TEXT NOT NULL, title TEXT NOT NULL, updated REAL NOT NULL);
INSERT INTO chats (id, owner, title, updated) VALUES
  ('cccccccccccccccccccccccccccccccc', '', 'Sorters', 1.79819210028326749795e+09);
CREATE TABLE turns ( number INTEGER PRIMARY KEY, chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE, content TEXT NOT NULL);
INSERT INTO turns (number, chat, content) VALUES
  (1, 'cccccccccccccccccccccccccccccccc', '{"id": "00000000000000000000000000000000", "question": "What is SockNet?", "sample": false, "answer": {"status": "answered", "kind": "answer", "text": "\u201cWe propose SockNet, a 9% faster sorter.\u201d [1]", "claims": [{"text": "We propose SockNet, a 9% faster sorter.", "origin": "quote", "citations": [{"paper": "4a40d7de23", "start": 0, "end": 39}]}], "withheld": [], "papers": [{"id": "4a40d7de23", "label": "SockNet", "abstract": "We propose SockNet, a 9% faster sorter.", "title": null, "authors": [], "year": null, "venue": null, "url": null, "doi": null}], "evidence": [{"paper": "4a40d7de23", "start": 0, "end": 39}], "mentions": [], "table": null, "more": null, "filter": {"venues": [], "years": [null, null], "authors": [], "papers": []}, "notes": ["Quoted from the abstracts; no language model was used."], "seconds": {"evidence": 1.8313537110002471, "total": 1.8315373650002584}, "question": "What is SockNet?", "lead": "", "uncited": []}}'),
  (2, 'cccccccccccccccccccccccccccccccc', '{"id": "11111111111111111111111111111111", "question": "Compare 1 papers", "sample": false, "answer": {"status": "answered", "kind": "compare", "text": "\u201cWe asked 120 students to learn lists of unrelated words and then either to nap or to watch a quiet film.\u201d [1]", "claims": [{"text": "We asked 120 students to learn lists of unrelated words and then either to nap or to watch a quiet film.", "origin": "quote", "citations": [{"paper": "7dfecd36c7", "start": 60, "end": 164}]}], "withheld": [], "papers": [{"id": "7dfecd36c7", "label": "Short naps and the recall of word lists", "abstract": "Sleep is thought to protect new memories from interference. We asked 120 students to learn lists of unrelated words and then either to nap or to watch a quiet film. Naps improved recall by 71% on the following morning, and the gain grew with the time spent in slow-wave sleep.", "title": "Short naps and the recall of word lists", "authors": ["Author, A.", "Writer, B."], "year": 2021, "venue": null, "url": null, "doi": null}], "evidence": [{"paper": "7dfecd36c7", "start": 60, "end": 164}], "mentions": [], "table": {"columns": ["Method"], "rows": [{"paper": "7dfecd36c7", "cells": [[{"text": "We asked 120 students to learn lists of unrelated words and then either to nap or to watch a quiet film.", "origin": "quote", "citations": [{"paper": "7dfecd36c7", "start": 60, "end": 164}]}]]}]}, "more": null, "filter": {"venues": [], "years": [2020, null], "authors": [], "papers": []}, "notes": [], "seconds": {"evidence": 0.0, "total": 0.0}, "question": "Compare 1 papers", "lead": "", "uncited": []}}');
CREATE INDEX turns_by_chat ON turns (chat);
CREATE TABLE derived (name TEXT PRIMARY KEY, revision INTEGER NOT NULL, content TEXT NOT NULL);
CREATE TRIGGER forget_keywords AFTER DELETE ON papers BEGIN DELETE FROM keywords WHERE rowid = old.number; END;
CREATE TRIGGER count_insert AFTER INSERT ON papers BEGIN UPDATE settings SET value = value + 1 WHERE name = 'edition'; END;
CREATE TRIGGER count_update AFTER UPDATE ON papers BEGIN UPDATE settings SET value = value + 1 WHERE name = 'edition'; END;
CREATE TRIGGER count_delete AFTER DELETE ON papers BEGIN UPDATE settings SET value = value + 1 WHERE name = 'edition'; END;
