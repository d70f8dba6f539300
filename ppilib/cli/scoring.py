"""`ppilib score`: from a raw table to scored bait-prey pairs."""

from typing import Any

import click

import ppilib
from ppilib.cli.design import MEASUREMENTS, raw_files, read_raw
from ppilib.cli.options import flags, given_flags, say, without_folders

METHODS = click.Choice(["enrichment", "saint", "comppass", "mist"], case_sensitive=False)


@click.command()
@click.argument("table")
@click.option(
    "--method",
    type=METHODS,
    default="enrichment",
    show_default=True,
    help="Our own score, or the numbers of one of those programs.",
)
@click.option("--top-controls", type=int, help="For saint: use each prey's N largest controls.")
@click.option("--top-replicates", type=int, help="For saint: use each pair's N best replicates.")
@click.option("-o", "--output", metavar="FILE", help="Write the scores as .tsv, .csv or .xlsx.")
@flags(MEASUREMENTS)
def score(table: str, method: str, output: str | None, **options: Any) -> None:
    """Score the pull-downs of a raw table against their controls.

    TABLE holds a quantity per protein and sample, and the design says what each sample is. The
    result has a row for every protein seen with each bait, and its column hit says which are
    partners. 'ppilib detect' reads it as it is. Without --output, it is printed.

    \b
    ppilib score proteinGroups.txt --design design.tsv -o scores.tsv
    ppilib score inter.dat --design bait.dat --preys prey.dat --method saint
    """
    from ppilib.io.record import table_record
    from ppilib.io.table_writer import check_table_name, table_text, write_table

    given = given_flags(options)
    settings = {name: given.pop(name) for name in list(given) if name not in MEASUREMENTS}
    inputs = [table, *raw_files(given)]
    if output is not None:
        check_table_name(output, inputs)
    scores = ppilib.score_interactions(read_raw(table, given), method, **settings)
    account = scores.attrs["account"]
    say(*account)
    if output is None:
        click.echo(table_text(scores), nl=False)
    else:
        record = table_record(
            method, settings, inputs, account, options=without_folders(given, inputs)
        )
        write_table(scores, output, inputs=inputs, record=record)
        say(f"Wrote {output}")
