import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from inspector.cli.export import export
from inspector.model.errors import UserError
from inspector.stores.recordings.recording import open_recording
from tests.support.recordings import VERSION_1


def arguments(path, *more):
    return [str(VERSION_1), "--thread", open_recording(VERSION_1).thread.id, "-o", str(path), *more]


def exported(path, *more):
    result = CliRunner().invoke(export, arguments(path, *more), catch_exceptions=False)
    assert result.exit_code == 0 and path.name in result.output
    return path.read_bytes()


@pytest.mark.parametrize(
    ("suffix", "start"),
    [
        (".graphrec", b"Graph"),
        (".html", b"<!doctype"),
        (".svg", b"<?xml"),
        (".png", b"\x89PNG"),
        (".PDF", b"%PDF"),
    ],
)
def test_the_name_chooses_the_form(qapp, tmp_path, suffix, start):
    assert exported(tmp_path / f"out{suffix}").startswith(start)


def test_a_picture_shows_the_path_of_the_branch(tmp_path):
    def approval_ran(*more):
        lines = exported(tmp_path / "out.mmd", *more).decode().splitlines()
        short = next(line.strip().partition("(")[0] for line in lines if '"approval"' in line)
        return short in next(line for line in lines if line.endswith(" ran")).split()[1].split(",")

    assert (approval_ran("--branch", "main"), approval_ran()) == (True, False)


def test_an_unknown_form_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"must end in \.graphrec"):
        exported(tmp_path / "out.gif")


def test_a_page_needs_no_display(tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-c", "from inspector.cli.export import export; export()"]
    done = subprocess.run([*command, *arguments(tmp_path / "out.html")], env=env, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"") and (tmp_path / "out.html").exists()
