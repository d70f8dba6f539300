"""A slider over pictures that are drawn in advance, so that it needs no kernel and no widget."""

import base64
import html
import io
from collections.abc import Callable, Sequence
from typing import Any

from matplotlib.figure import Figure

from ppilib.progress import progress

# Jupyter strips the handlers from a notebook that it does not trust. The note then stays, in place
# of a slider that could not move.
REVEAL = "const s = this.parentNode.parentNode; s.style.display = ''; s.previousSibling.remove()"
MOVE = (
    "this.nextSibling.querySelectorAll('img').forEach((img, i) => img.hidden = i != this.value);"
    "this.ariaValueText = this.nextSibling.children[this.value].alt"
)


def slider(draw: Callable[[Any, Any], None], name: str, values: Sequence[Any]) -> dict[str, str]:
    """What Jupyter displays for a slider that shows `draw(value, ax)` for each of `values`."""
    pictures = []
    for position, value in enumerate(progress(values, "Drawing")):
        figure, png = Figure(figsize=(5, 3.8), layout="constrained"), io.BytesIO()
        draw(value, figure.add_subplot())
        figure.savefig(png, format="png", metadata={"Software": None})
        state = "hidden" if position else f'onload="{REVEAL}"'
        setting, data = html.escape(f"{name} = {value}"), base64.b64encode(png.getvalue()).decode()
        pictures.append(f'<img {state} alt="{setting}" src="data:image/png;base64,{data}">')
    note, label = f"Run this cell to move {name} with a slider.", html.escape(name)
    page = (
        f'<p>{html.escape(note)}</p><div style="display: none"><code>{label}</code> '
        f'<input type="range" max="{len(values) - 1}" value="0" aria-label="{label}" '
        "data-lm-suppress-shortcuts "  # or JupyterLab would take the arrow keys
        f'style="width: 20em; vertical-align: middle" oninput="{MOVE}">'
        f"<div>{''.join(pictures)}</div></div>"
    )
    return {"text/html": page, "text/plain": note}
