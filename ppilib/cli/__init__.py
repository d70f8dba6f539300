"""The `ppilib` command. Arguments only: each command imports its work when it is called."""

import atexit
import errno
import gc
from typing import Any

import click

from ppilib.cli import (
    benchmark,
    compare,
    data,
    design,
    detect,
    evaluate,
    notebooks,
    scoring,
    training,
)
from ppilib.errors import InputError


class Commands(click.Group):
    """Reports bad input and ordinary trouble with files in one line, without a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.errno == errno.EPIPE:  # As in `| head`; click ends quietly.
                raise
            about = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{about}{error.strerror or error}.") from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ppilib")
def main() -> None:
    """Find protein complexes in interaction data, and learn how it is done."""
    # Sweeping the libraries' objects, while they load and at exit, slows a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


for command in (
    design.design,
    scoring.score,
    detect.detect,
    evaluate.evaluate,
    benchmark.benchmark,
    compare.compare,
    data.data,
    notebooks.run,
    notebooks.refresh,
    notebooks.sweep,
    notebooks.classroom,
    training.train,
):
    main.add_command(command)
