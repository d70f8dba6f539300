"""What every notebook uses to get its data and to leave its figures, tables and numbers."""

from __future__ import annotations

import json
import runpy
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display

from ppilib import datasets, plots
from ppilib.batch.exercises import raised
from ppilib.batch.notebooks import PROFILES
from ppilib.batch.slider import slider
from ppilib.batch.stand_ins import TITLES, stand_in
from ppilib.errors import InputError, check_choice
from ppilib.io.spreadsheet_safety import defused
from ppilib.locations import bundled


class Lesson:
    """One run of a notebook. Applies the plot style and says which data is in use.

    Args:
        name: The notebook's name, which starts the name of every file it writes.
        profile: "paper" for the published data, "demo" for a simulated experiment.
        output_dir: Gets the folders `figures`, `tables`, `records` and `files`.
        own_data: Whether the notebook reads the user's files, so that the profile plays no part.

    Attributes:
        is_demo: Whether the data is simulated.
        tables: What `table` was given, unrounded, by name.

    Example:
        >>> lesson = Lesson("mine", "demo", "output")
        Profile 'demo': simulated data, not the published data.
        >>> lesson.label("gavin2006")
        'simulated Gavin'
        >>> found = ppilib.mcl(lesson.load("gavin2006"))
        >>> lesson.record(clusters=len(found))
        >>> lesson.path("clusters.txt").as_posix()
        'output/files/mine-clusters.txt'
    """

    def __init__(
        self, name: str, profile: str, output_dir: str | Path, *, own_data: bool = False
    ) -> None:
        check_choice("profile", profile, PROFILES)
        self.name, self.is_demo = name, profile == "demo" and not own_data
        self.tables: dict[str, pd.DataFrame] = {}
        self._folder = Path(output_dir).expanduser()
        self._recorded: dict[str, Any] = {}
        plots.use_style()
        print("Your own data." if own_data else f"Profile '{profile}': {PROFILES[profile]}.")

    def load(self, dataset: str) -> Any:
        """Load a published data set or, under demo, a simulated stand-in of the same kind.

        Args:
            dataset: A name that `datasets.load` knows.

        Returns:
            A `Network`, `Measurements`, `Complexes` or `GeneOntology`.
        """
        return stand_in(dataset) if self.is_demo else datasets.load(dataset)

    def label(self, dataset: str) -> str:
        """Name a data set for titles and tables.

        Args:
            dataset: A name that `load` knows.

        Returns:
            Its title, which under demo starts with "simulated".
        """
        title = TITLES.get(dataset, dataset)
        return f"simulated {title}" if self.is_demo else title

    def path(self, file_name: str, folder: str = "files") -> Path:
        """Say where this notebook may write a file, and make the folder.

        Args:
            file_name: The end of the file's name, after the notebook's.
            folder: A folder inside `output_dir`.

        Returns:
            The path.
        """
        (self._folder / folder).mkdir(parents=True, exist_ok=True)
        return self._folder / folder / f"{self.name}-{file_name}"

    def show(self, name: str, *, simulated: bool | None = None) -> None:
        """Save the current figure in `figures`, and show it.

        Args:
            name: The end of the file's name.
            simulated: Whether to stamp it "Simulated data". By default it is stamped under demo.
        """
        figure = plt.gcf()
        if self.is_demo if simulated is None else simulated:
            figure.text(1, 0, "Simulated data", ha="right", va="top", color="0.3", style="italic")
        path = self.path(f"{name}.png", "figures")
        figure.savefig(path, bbox_inches="tight", metadata={"Software": None})
        if "inline" in plt.get_backend():  # Showing the file saves drawing the figure again.
            display({"image/png": path.read_bytes(), "text/plain": repr(figure)}, raw=True)
            plt.close(figure)
        else:
            plt.show()

    def table(
        self,
        name: str,
        frame: pd.DataFrame | pd.Series,
        digits: int = 3,
        *,
        simulated: bool | None = None,
    ) -> pd.DataFrame:
        """Save a table in `tables`, unrounded.

        Args:
            name: The end of the file's name.
            frame: The table.
            digits: The decimals to show.
            simulated: Whether to mark it as simulated. By default it is marked under demo.

        Returns:
            The rounded table, for the cell to show.
        """
        self.tables[name] = pd.DataFrame(frame)
        saved = self.tables[name].copy()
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
        """Keep headline numbers, which a sweep gathers into its table.

        Args:
            **values: Single numbers, truth values or texts, by name.
        """
        if many := [name for name, value in values.items() if not pd.api.types.is_scalar(value)]:
            raise InputError(f"{many[0]} is no single value. Save it with lesson.table instead.")
        self._recorded |= {name: np.asarray(value).item() for name, value in values.items()}
        self.path("recorded.json", "records").write_text(json.dumps(self._recorded, indent=1))

    def explore(self, draw: Callable[[Any, Any], object], **parameter: Sequence[Any]) -> None:
        """Show what a parameter does: up to four pictures in a row, and all under a slider.

        The pictures are drawn at once, so the slider also works in a reopened notebook and in
        the exported page. They are not stamped as simulated, since they are meant for the toy.

        Args:
            draw: Draws one picture when called as `draw(value, ax)`.
            **parameter: One name with its values, as in `cut=[0.1, 0.2, 0.3]`.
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
        display(slider(panel, name, values), raw=True)

    def check(self, exercise: int, answer: Any, *given: Any) -> None:
        """Check an exercise of one of ppilib's own notebooks, and print what `check` prints.

        The right answer is worked out in `notebooks/checks`, apart from the notebook. So the
        student does not see it, and none of the student's variables can disturb it.

        Args:
            exercise: The exercise's number.
            answer: The student's value or function.
            *given: The results of the notebook that the exercise is about.
        """
        file = bundled("notebooks") / "checks" / f"{self.name}.py"
        checks = runpy.run_path(str(file)) if file.is_file() else {}
        if f"exercise_{exercise}" not in checks:
            raise InputError(
                f"ppilib has no check for exercise {exercise} of {self.name!r}. "
                "For an exercise of your own, use check(answer, expected)."
            )
        try:
            checks[f"exercise_{exercise}"](answer, *given)
        except Exception as error:  # A traceback would show the lines that hold the answer.
            print(f"Not yet: {raised(error)}.")
