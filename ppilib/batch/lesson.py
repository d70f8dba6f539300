"""What every notebook uses to get its data and to leave its figures, tables and numbers."""

from __future__ import annotations

import io
import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ppilib import datasets, plots
from ppilib.batch.notebooks import PROFILES, WIDGET
from ppilib.errors import InputError, check_choice
from ppilib.io.spreadsheet_safety import defused
from ppilib.network import Network

TITLES = {
    "gavin2006": "Gavin",
    "krogan2006": "Krogan",
    "opencell": "OpenCell",
    "collins2007": "Collins",
    "gavin2006_socioaffinity": "Gavin socio-affinity",
    "krogan2006_core": "Krogan core",
    "bioplex3_293t": "BioPlex",
    "dip": "DIP",
    "biogrid_yeast": "BioGRID",
    "mips_physical": "MIPS physical",
    "cyc2008": "CYC2008",
    "mips": "MIPS",
    "corum_human": "CORUM",
    "go_yeast_2011": "GO 2011",
    "go_yeast_2003": "GO 2003",
    "go_yeast_2020": "GO 2020",
}
SCORED = ("collins2007", "gavin2006_socioaffinity", "krogan2006_core", "bioplex3_293t")
OTHER_COVERAGE: dict[str, dict[str, Any]] = {
    "go_yeast_2003": {"annotated": 0.6},
    "go_yeast_2020": {"annotated": 0.95},
}


class Lesson:
    """One run of a notebook. Applies the plot style and says which data is in use.

    Args:
        name: The notebook's name, which starts the name of every file it writes.
        profile: "paper" for the published data, "demo" for a simulated experiment.
        output_dir: Gets the folders `figures`, `tables`, `records` and `files`.
    """

    def __init__(self, name: str, profile: str, output_dir: str | Path) -> None:
        check_choice("profile", profile, PROFILES)
        self.name, self.is_demo = name, profile == "demo"
        self._folder = Path(output_dir)
        self._recorded: dict[str, Any] = {}
        plots.use_style()
        print(f"Profile '{profile}': {PROFILES[profile]}.")

    def load(self, dataset: str) -> Any:
        """A published data set or, under demo, a simulated stand-in of the same kind."""
        return _stand_in(dataset) if self.is_demo else datasets.load(dataset)

    def label(self, dataset: str) -> str:
        """The data set's name for titles and tables."""
        title = TITLES.get(dataset, dataset)
        return f"simulated {title}" if self.is_demo else title

    def path(self, file_name: str, folder: str = "files") -> Path:
        """Where this notebook may write a file."""
        (self._folder / folder).mkdir(parents=True, exist_ok=True)
        return self._folder / folder / f"{self.name}-{file_name}"

    def show(self, name: str, *, simulated: bool | None = None) -> None:
        """Save and show the current figure, stamped if `simulated` (by default, under demo)."""
        figure = plt.gcf()
        if self.is_demo if simulated is None else simulated:
            figure.text(1, 0, "Simulated data", ha="right", va="top", color="0.3", style="italic")
        path = self.path(f"{name}.png", "figures")
        figure.savefig(path, bbox_inches="tight", metadata={"Software": None})
        plt.show()

    def table(
        self,
        name: str,
        frame: pd.DataFrame | pd.Series,
        digits: int = 3,
        *,
        simulated: bool | None = None,
    ) -> pd.DataFrame:
        """Save a table in full and give it rounded, marked if `simulated` (as in `show`)."""
        saved = pd.DataFrame(frame).copy()
        shown = saved.round(digits)
        if self.is_demo if simulated is None else simulated:
            saved["simulated"] = True
            first, *others = shown.columns.names
            shown.columns = shown.columns.set_names([f"{first or ''} (simulated)".strip(), *others])
        is_labelled = saved.index.name is not None or not saved.index.equals(
            pd.RangeIndex(len(saved))
        )
        saved.map(defused).to_csv(self.path(f"{name}.csv", "tables"), index=is_labelled)
        return shown

    def record(self, **values: Any) -> None:
        """Keep headline numbers, which a sweep gathers into its table."""
        if many := [name for name, value in values.items() if not pd.api.types.is_scalar(value)]:
            raise InputError(f"{many[0]} is no single value. Save it with lesson.table instead.")
        self._recorded |= {name: np.asarray(value).item() for name, value in values.items()}
        self.path("recorded.json", "records").write_text(json.dumps(self._recorded, indent=1))

    def explore(self, draw: Callable[[Any, Any], object], **parameter: Sequence[Any]) -> None:
        """Show `draw(value, ax)` as a row of up to four pictures, and under a slider.

        Called as `lesson.explore(draw, cut=[0.1, 0.2, 0.3])`, on the toy network.
        """
        ((name, values),) = parameter.items()
        values = list(values)

        def panel(value: Any, ax: Any) -> None:
            draw(value, ax)
            setting, title = f"{name} = {value}", ax.get_title()
            ax.set_title(title if str(value) in title else f"{setting}\n{title}".strip())

        picked = np.unique(np.linspace(0, len(values) - 1, 4).round().astype(int))
        size = (3.3 * len(picked), 3.4)
        _, axes = plt.subplots(1, len(picked), figsize=size, squeeze=False, layout="constrained")
        for position, ax in zip(picked, axes[0], strict=True):
            panel(values[position], ax)
        self.show(f"explore_{name}", simulated=False)
        _show_slider(panel, name, values)


def _show_slider(panel: Callable[[Any, Any], None], name: str, values: list[Any]) -> None:
    """Pictures travel inside the widget, so that moving it never changes the cell's output."""
    import ipywidgets
    from IPython.display import display

    def picture(value: Any) -> bytes:
        figure, png = Figure(figsize=(5.5, 4.4), layout="constrained"), io.BytesIO()
        panel(value, figure.add_subplot())
        figure.savefig(png, format="png")
        return png.getvalue()

    options = [(str(value), value) for value in values]
    style = {"description_width": "initial"}
    slider = ipywidgets.SelectionSlider(options=options, description=name, style=style)
    slider.continuous_update = False
    image = ipywidgets.Image(value=picture(slider.value), width=550)
    slider.observe(lambda change: setattr(image, "value", picture(change.new)), "value")
    view = ipywidgets.VBox([slider, image])._repr_mimebundle_()[WIDGET]
    static = f"Run this cell in JupyterLab to move {name} with a slider."
    display({WIDGET: view, "text/plain": static}, raw=True)


@cache
def _stand_in(dataset: str) -> Any:
    """Every network is another screen of the same planted complexes; older GO covers less."""
    entries = datasets.registry()["datasets"]
    check_choice("The data set", dataset, entries)
    kind = entries[dataset]["kind"]
    if kind == "ontology":
        return datasets.simulate(**OTHER_COVERAGE.get(dataset, {})).go
    if kind == "complexes":
        return datasets.simulate().complexes
    screen = [*TITLES, dataset].index(dataset)
    network = datasets.simulate(screen=screen, scored=dataset in SCORED).network
    if kind == "AP-MS":
        return network
    return Network.from_pairs(*(column for _, column in network.to_frame().items()))
