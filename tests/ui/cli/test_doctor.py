from rag.ollama.catalog import DEFAULT_MODEL


def components(ran):
    return {finding["component"]: finding for finding in ran.json["components"]}


def test_each_component_is_reported_and_nothing_is_fetched(citewell, ids, ollama):
    ollama.models["tiny:latest"] = {}
    ran = citewell("doctor", "--json")
    found = components(ran)
    assert {"python", "packages", "disk", "library", "embedder", "checker", "ollama", "writer"} <= set(found)
    assert "2 papers" in found["library"]["detail"]
    assert "OLLAMA_NO_CLOUD=1" in found["ollama"]["detail"]
    assert found["writer"]["state"] == "pending"
    assert DEFAULT_MODEL in found["writer"]["detail"]
    assert "tiny:latest" in found["writer"]["detail"]
    assert ollama.bodies("/api/pull") == []
    assert components(citewell("doctor", "--model", "tiny", "--json"))["writer"]["state"] == "ok"


def test_a_problem_comes_with_its_fix_and_hides_no_other(citewell, tmp_path, monkeypatch):
    (tmp_path / "file").write_text("Not a folder.")
    monkeypatch.setenv("OLLAMA_HOST", "host:port")
    ran = citewell("doctor", "--library", tmp_path / "file", "--json")
    assert "library, ollama" in ran.error
    assert ran.json["ok"] is False
    assert "HOST:PORT" in components(ran)["ollama"]["detail"]
