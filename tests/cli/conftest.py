import json

import pytest
from click.testing import CliRunner

from inspector.cli.main import commands


@pytest.fixture
def cli():
    """Returns the JSON that a command prints, or with `status=2` its complaint."""

    def call(*arguments, status=0, as_json=True):
        words = [json.dumps(each) if isinstance(each, dict) else str(each) for each in arguments]
        result = CliRunner().invoke(
            commands, [*words, *(["--json"] if as_json else [])], catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        if status == 2:
            assert result.stdout == ""
            return result.stderr
        return json.loads(result.stdout) if as_json else result.output

    return call
