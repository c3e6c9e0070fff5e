"""`python -m tests.benchmarks.features [INPUT]...`"""

import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.benchmarks.features.inputs import INPUTS
from tests.benchmarks.processes import in_new_process, prepare_environment
from tests.benchmarks.table import seconds_text
from tests.support.agent_server import agent_server
from tests.support.postgres import running_postgres

_PROJECT = Path(__file__).parent / "project"
_STALL_SECONDS = 0.05
_ENDURANCE = {"inbox": "endurance:inbox", "hour": "endurance:hour_of_events"}
_NAMES = [*INPUTS, *_ENDURANCE]


@click.command(epilog=f"Inputs: {', '.join(_NAMES)}.")
@click.argument("names", nargs=-1, type=click.Choice(_NAMES), metavar="[INPUT]...")
def main(names):
    """Times each feature once on each input. A stall of over 50 ms follows its time, in seconds."""
    prepare_environment()
    names = names or _NAMES
    if inputs := [INPUTS[name] for name in names if name in INPUTS]:
        with running_postgres() as postgres:
            columns = [_column(each, postgres.new_database()) for each in inputs]
        click.echo(f"| Work | {' | '.join(each.title for each in inputs)} |\n|---|{'--:|' * len(inputs)}")
        for work in columns[0]:
            click.echo(f"| {work} | {' | '.join(column[work] for column in columns)} |")
    for call in (_ENDURANCE[name] for name in names if name in _ENDURANCE):
        with _project() as project:
            click.echo(_measure(call, project).timings)


def _column(given, url):
    click.echo(f"{given.title}…", err=True)
    with _project() as project:
        timings = {"Bare LangGraph": _measure("stores:fill_sqlite", project, given).timings}
        window = _measure("in_window:features", project, given)
        timings |= window.timings
        _measure("stores:fill_postgres", project, given, url)
        stores = {
            "SQLite": project / "store.sqlite",
            "Postgres": url,
            "a recording": project / "measured.graphrec",
        }
        for name, target in stores.items():
            timings[f"Open {name}"] = _measure("in_window:open_store", project, str(target)).timings
        with agent_server(_PROJECT) as server:
            _measure("stores:fill_server", project, given, server.url)
            timings["Open on a server"] = _measure(
                "in_window:open_server", project, given, server.url
            ).timings
        timings |= _measure("commands:commands", project, given).timings
    return {name: _text(each) for name, each in timings.items()} | {"Peak MB": f"{window.megabytes:,.0f}"}


@contextmanager
def _project():
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        yield shutil.copytree(_PROJECT, Path(scratch, "project"))


def _measure(call, project, *arguments):
    return in_new_process(f"features.{call}", project, *arguments)


def _text(timing):
    has_stalled = timing.stall and timing.stall > _STALL_SECONDS
    return seconds_text(timing.seconds) + (f" ({timing.stall:.2f})" if has_stalled else "")


if __name__ == "__main__":
    main()
