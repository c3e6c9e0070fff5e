"""`graph-inspector keep`."""

from pathlib import Path

import click

from inspector.cli.opening import open_thread, opened
from inspector.cli.options import branch_option, json_option, project_options, thread_option
from inspector.cli.printing import print_json, print_text
from inspector.debugger.keeping.plan import plan_test
from inspector.debugger.keeping.writing import WouldReplace, suggested_file, write_test
from inspector.model.errors import UserError


@click.command()
@click.argument("target")
@thread_option
@branch_option
@click.option(
    "--key", "keys", multiple=True, metavar="KEY", help="A key to check; by default all steady ones."
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.py",
    help="By default a file in the project's tests folder.",
)
@click.option("--force", is_flag=True, help="Replace files that already exist.")
@project_options
@json_option
def keep(
    target: str,
    thread: str,
    branch: str | None,
    keys: tuple[str, ...],
    output: Path | None,
    force: bool,
    graph: str | None,
    python: str | None,
    as_json: bool,
) -> None:
    """Export a branch as a pytest file that needs no key and no model."""
    with opened(target, python) as debugger:
        open_thread(debugger, graph, thread, branch)
        plan = plan_test(debugger)
    try:
        kept = write_test(plan, keys or plan.suggested_keys, output or suggested_file(plan), replace=force)
    except WouldReplace as error:
        raise UserError(f"{error} Choose another file with -o, or add --force.") from None
    if as_json:
        print_json({**{name: str(value) for name, value in vars(kept).items()}, "notes": plan.notes})
    else:
        wrote = f"Wrote {kept.file}, with {kept.recording.name} and {kept.support.name} beside it."
        print_text("\n".join([wrote, plan.summary, *plan.notes, "", f"Run it with: {kept.command}"]))
