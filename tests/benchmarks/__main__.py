"""`python -m tests.benchmarks [ROW]...`"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.benchmarks import table
from tests.benchmarks.processes import Bench, prepare_environment
from tests.benchmarks.rows import ROWS


@click.command(epilog=f"Rows: {', '.join(ROWS)}.")
@click.argument("names", nargs=-1, type=click.Choice(list(ROWS)), metavar="[ROW]...")
def main(names):
    """Times the window beside `langgraph dev` and the floor. Without a ROW, it measures them all."""
    prepare_environment()
    click.echo(table.heading())
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        bench = Bench(Path(scratch))
        for row in (ROWS[name] for name in names or ROWS):
            measure = bench.measure_cold if row.is_cold else bench.measure
            ours = measure(row.ours, row.repeats, row.prepared_by)
            peer = row.peer and bench.measure(row.peer, row.repeats)
            floor = row.floor and bench.measure(row.floor, row.repeats, row.prepared_by)
            click.echo(table.line(row, ours, peer, floor))


if __name__ == "__main__":
    main()
