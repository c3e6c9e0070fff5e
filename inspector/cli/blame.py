"""`graph-inspector blame`."""

import click


@click.command()
def blame() -> None:
    pass
