from html.parser import HTMLParser

from tests.eval.stand_ins import FINS, NAPS

MARKUP = "<img src=x onerror=alert(1)><script>x</script>"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def test_failures_come_first_with_their_evidence(evaluate, jsonl, managed, out):
    managed.will_say("Naps improved recall by 71%.")
    managed.will_say("Fins take 3 days.")
    evaluate("--questions", jsonl({**NAPS, "kind": "a"}, {**FINS, "kind": "b"}), "--out", out)
    page = Page(out / "report.html")
    shown = [FINS["question"], "Lacks the fact “14”", "Zebrafish regrow their fins", NAPS["question"]]
    assert sorted(shown, key=page.text.index) == shown
    assert "svg" in page.tags


def test_text_stays_text(evaluate, papers, jsonl, managed, out):
    managed.will_say(MARKUP)
    odd = {**NAPS, "id": MARKUP, "kind": "[/b]\x1b[2J<img>", "question": NAPS["question"] + MARKUP}
    table = evaluate("--questions", jsonl(odd), "--out", out, as_json=False)
    evaluate("--claims", jsonl({"claim": MARKUP, "paper": "Fern routing", "supported": True}), "--out", out)
    page = Page(out / "report.html")
    assert page.text.count(MARKUP) >= 4
    assert not page.tags & {"img", "script", "link"}
    assert all(link.startswith("#") for link in page.links)
    assert "[/b]" in table
    assert "\x1b" not in table
