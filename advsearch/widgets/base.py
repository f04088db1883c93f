"""What all widgets share: messages from the browser, visible errors and a still picture."""

import re
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython.display import display

from advsearch.drawing.html import CSS, styled

# With no kernel, JupyterLab shows an error in a widget's place and ignores its picture. So a
# hidden copy of the picture follows each widget, and these rules reveal it only then.
_DEAD = ".jp-OutputArea-child:has(.jupyter-widgets):not(:has(.adv))"
_STILL_CSS = (
    f"{_DEAD} + * .adv-still{{display:block !important}}{_DEAD}:has(+ * .adv-still){{display:none}}"
)


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def script(*names: str) -> str:
    """The files joined into one module, which starts at the function named after the last."""
    entry = re.sub("_(.)", lambda match: match[1].upper(), names[-1])
    files = [_asset(f"{name}.js") for name in ("base", *names)]
    return "\n".join([*files, f"export default {{ render: {entry} }};"])


def styles(*names: str) -> str:
    return CSS + "\n".join(_asset(f"{name}.css") for name in names)


class Widget(anywidget.AnyWidget):
    """Python keeps `_view` up to date. The browser sends actions, each to `_on_<action>`."""

    _view = traitlets.Dict().tag(sync=True)
    _error = traitlets.Unicode().tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self.on_msg(lambda _, message, __: self._receive(**message))

    def _receive(self, action: str, **details: Any) -> None:
        self._error = ""
        try:
            getattr(self, f"_on_{action}")(**details)
        except Exception as error:  # an exception in a callback would be invisible
            self._error = str(error) or type(error).__name__

    def _still(self) -> str:
        """The SVG to show where there is no kernel."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return {**data, "text/plain": repr(self), "image/svg+xml": self._still()}, metadata

    def _ipython_display_(self) -> None:
        data, metadata = self._repr_mimebundle_()
        still = styled(
            f'{data["image/svg+xml"]}<p class="adv-muted">Run the cell to make this live.</p>'
        )
        hidden = f'<style>{_STILL_CSS}</style><div class="adv-still" hidden>{still}</div>'
        display(data, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]
        display({"text/html": hidden, "text/plain": ""}, raw=True)  # type: ignore[no-untyped-call]
