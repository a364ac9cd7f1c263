"""One browser tab, and what each of its buttons does. An action returns the regions that it changes."""

from collections.abc import Callable
from dataclasses import replace

from index_store.plural import counted
from rag.catalogue import venues
from rag.filters import Filter
from ui.page import views
from ui.page.chat import Chat
from ui.page.forms import Form
from ui.page.render import render
from ui.workspace import Workspace

Regions = dict[str, str]
ACTIONS: dict[str, Callable[["Tab", Form], Regions]] = {}


def action(method: Callable[["Tab", Form], Regions]) -> Callable[["Tab", Form], Regions]:
    """The page's `data-do="open_chat"` calls the method of that name, and only those marked here."""
    ACTIONS[method.__name__] = method
    return method


class Tab:
    def __init__(self, workspace: Workspace, owner: str) -> None:
        self._workspace = workspace
        self._owner = owner
        self._chats = workspace.chats(owner)
        self._shelf = views.Shelf()
        self.chat = Chat(workspace, owner)

    def conversation(self) -> Regions:
        return {
            "transcript": render("transcript", chat=self.chat, loading=self._workspace.loading),
            "scope": render("scope", within=self.chat.within),
        }

    @action
    def show_chat(self, form: Form) -> Regions:
        return {**self.conversation(), "view": ""}

    @action
    def new_chat(self, form: Form) -> Regions:
        return self._switch_to(Chat(self._workspace, self._owner))

    @action
    def stop(self, form: Form) -> Regions:
        self.chat.stop()
        return {}

    @action
    def turn_page(self, form: Form) -> Regions:
        if turn := self.chat.turn(form.text("turn")):
            turn.page = form.number("page") or 0
        return self.conversation()

    @action
    def open_paper(self, form: Form) -> Regions:
        library = self._workspace.engine().library
        current = next(iter(library.get([form.text("paper")])), None)
        turn = self.chat.turn(form.text("turn"))
        paper = turn.paper(form.text("paper")) if turn else None if form.text("turn") else current
        sample = turn.sample if turn else library.is_sample
        values = {"turn": turn, "paper": paper, "current": current, "sample": sample}
        return {"paper": render("paper", spans=form.text("spans"), **values)}

    @action
    def edit_filter(self, form: Form) -> Regions:
        return {
            "scope": render("scope", within=self.chat.within, venues=venues(self._workspace.engine().library))
        }

    @action
    def set_filter(self, form: Form) -> Regions:
        return self._filtered(form.filter(self.chat.within.papers))

    @action
    def clear_filter(self, form: Form) -> Regions:
        return self._filtered(Filter())

    @action
    def only_chosen(self, form: Form) -> Regions:
        return self._filtered(Filter(papers=form.chosen()))

    @action
    def only_topic(self, form: Form) -> Regions:
        topic = views.topic_of(self._workspace.engine().library, form.text("topic"))
        return {**self._filtered(Filter(papers=tuple(topic.papers))), "paper": ""}

    @action
    def show_chats(self, form: Form) -> Regions:
        return {"view": render("chats", chats=self._chats.all(), current=self.chat.id), "paper": ""}

    @action
    def open_chat(self, form: Form) -> Regions:
        if form.text("chat") == self.chat.id:
            return self.show_chat(form)
        return self._switch_to(Chat(self._workspace, self._owner, self._chats.get(form.text("chat")).id))

    @action
    def rename_chat(self, form: Form) -> Regions:
        self._chats.rename(form.text("chat"), form.text("title"))
        return {**self.show_chats(form), "message": render("message", text="The chat was renamed.")}

    @action
    def delete_chat(self, form: Form) -> Regions:
        self._chats.delete(form.text("chat"))
        emptied: Regions = {}
        if form.text("chat") == self.chat.id:
            emptied = self.new_chat(form)
        return {**emptied, **self.show_chats(form)}

    @action
    def show_library(self, form: Form) -> Regions:
        return {"view": views.library(self._workspace, self._shelf)}

    @action
    def search_library(self, form: Form) -> Regions:
        self._shelf = views.Shelf(
            form.text("query"), form.filter(self._shelf.within.papers), self._shelf.topic
        )
        return self.show_library(form)

    @action
    def whole_library(self, form: Form) -> Regions:
        self._shelf = views.Shelf()
        return self.show_library(form)

    @action
    def library_page(self, form: Form) -> Regions:
        self._shelf = replace(self._shelf, page=form.number("page") or 0)
        return self.show_library(form)

    @action
    def list_topic(self, form: Form) -> Regions:
        topic = views.topic_of(self._workspace.engine().library, form.text("topic"))
        self._shelf = views.Shelf(within=Filter(papers=tuple(topic.papers)), topic=topic.label)
        return {**self.show_library(form), "paper": ""}

    @action
    def remove_chosen(self, form: Form) -> Regions:
        removed = self._workspace.engine().library.remove(form.chosen())
        message = render("message", text=f"Removed {counted(removed, 'paper')}.")
        return {**self.show_library(form), "paper": "", "message": message}

    @action
    def show_map(self, form: Form) -> Regions:
        return {"view": views.topic_map(self._workspace), "paper": ""}

    @action
    def open_topic(self, form: Form) -> Regions:
        return {"paper": views.topic(self._workspace, form.text("topic"))}

    @action
    def show_check(self, form: Form) -> Regions:
        return {"view": render("check", claim="", check=None), "paper": ""}

    @action
    def check(self, form: Form) -> Regions:
        return {"view": views.check(self._workspace, form.text("claim"))}

    @action
    def show_models(self, form: Form) -> Regions:
        writer = self._workspace.writer
        return {"view": render("models", models=writer.installed(), current=writer.model), "paper": ""}

    @action
    def choose_model(self, form: Form) -> Regions:
        self._workspace.writer.choose(form.text("model"))
        return self.show_chat(form)

    def _filtered(self, within: Filter) -> Regions:
        self.chat.within = within
        return {**self.conversation(), "view": ""}

    def _switch_to(self, chat: Chat) -> Regions:
        self.chat.stop()
        self.chat = chat
        return {**self.conversation(), "view": "", "paper": ""}
