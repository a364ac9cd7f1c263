"""Files and services become papers; the library on disk; the Chroma index."""
