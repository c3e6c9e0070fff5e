import json

import pytest


@pytest.fixture
def tree(tmp_path, monkeypatch):
    """Writes files into a folder with an awkward name, in a home directory of its own."""
    folder = tmp_path.resolve() / "user" / "我的 project"
    folder.mkdir(parents=True)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder.parent))

    def write(files):
        for name, content in files.items():
            if not isinstance(content, str | bytes):
                content = json.dumps(content)
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    return write
