"""The page's components, and which handler serves which event."""

from pathlib import Path

import gradio as gr

from ui.page.handlers import REGIONS, Handlers
from ui.page.render import render
from ui.workspace import Workspace

STATIC = Path(__file__).parent / "static"
STATUS_SECONDS = 2
POLL_SECONDS = 0.02
UPLOADS_KEPT_SECONDS = 3600


def build_page(workspace: Workspace) -> gr.Blocks:
    handlers = Handlers(workspace)
    with gr.Blocks(
        title="Citewell",
        analytics_enabled=False,
        fill_width=True,
        delete_cache=(UPLOADS_KEPT_SECONDS, UPLOADS_KEPT_SECONDS),
    ) as page:
        with gr.Column(elem_id="shell"):
            with gr.Row(elem_id="top"):
                _html("brand", render("brand"))
                nav = _html("nav", render("nav"))
                facts = _html("facts")
                add = gr.UploadButton("Add papers", file_count="multiple", elem_id="add")
                gr.Button("New chat", elem_id="new-chat")
            notices = _html("notices")
            with gr.Row(elem_id="desk"):
                with gr.Column(elem_id="chat"):
                    with gr.Column(elem_id="scroller"):
                        welcome = _html("welcome")
                        transcript = _html("transcript")
                        view = _html("view")
                    message = _html("message")
                    _html("chosen", render("chosen"))
                    scope = _html("scope", render("scope", within=None))
                    with gr.Row(elem_id="composer"):
                        question = gr.Textbox(
                            label="Question",
                            placeholder="Ask about the papers",
                            show_label=False,
                            container=False,
                            autofocus=True,
                            max_lines=6,
                            elem_id="question",
                        )
                        ask = gr.Button("Ask", elem_id="ask")
                        gr.Button("Stop", elem_id="stop")
                paper = _html("paper")

        # No limit on concurrency: someone who waits for the writer should already see their evidence.
        queued = {"api_visibility": "private", "show_progress": "hidden", "concurrency_limit": None}
        direct = {**queued, "queue": False}
        timer = gr.Timer(STATUS_SECONDS)
        gr.on([page.load, timer.tick], handlers.status, None, [facts, notices, welcome], **direct)
        changing = [transcript, scope, view, paper, message, question]
        changing.sort(key=lambda region: REGIONS.index(region.elem_id))
        gr.on([question.submit, ask.click], handlers.ask, question, changing, **queued)
        nav.run(handlers.run, None, changing, trigger_mode="multiple", **queued)
        acted = nav.act(handlers.act, None, changing, trigger_mode="multiple", **direct)
        acted.then(None, js="() => { delete document.body.dataset.wait; }")
        add.upload(handlers.add_files, add, message, trigger_mode="multiple", **queued)
    # Gradio polls its idle queue a thousand times a second, on cores that the writer needs. It has no option.
    page._queue.sleep_when_free = page._queue.progress_update_sleep_when_free = POLL_SECONDS
    return page


def _html(name: str, value: str = "") -> gr.HTML:
    """A region that shows a rendered template, and runs the script of its name if there is one."""
    script = STATIC / f"{name}.js"
    return gr.HTML(
        value,
        elem_id=name,
        elem_classes="region",
        apply_default_css=False,
        js_on_load=script.read_text("utf-8") if script.exists() else None,
    )
