"""The chat page. Importing this package is light: Gradio loads when `serve` is called."""

from ui.page.server import serve

__all__ = ["serve"]
