import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from inspector.model.errors import UserError
from inspector.project.project import Project
from inspector.stores.home import workspace_folder
from inspector.stores.settings import (
    Settings,
    app_settings,
    project_settings,
    recent_projects,
    remember_project,
)


def test_each_root_has_its_own_settings(tmp_path):
    one, two = tmp_path / "a" / "客服 desk", tmp_path / "b" / "客服 desk"
    project_settings(one).set("limit", 5)
    assert project_settings(one / ".." / one.name).get("limit", 100) == 5
    assert project_settings(two).get("limit", 100) == 100
    assert workspace_folder(one).name.startswith("客服-desk-")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_the_owner_has_access(tmp_path, home):
    settings = project_settings(tmp_path)
    settings.set("a", 1)
    assert [path.stat().st_mode & 0o077 for path in (home, settings.path.parent, settings.path)] == [0, 0, 0]


def test_an_unusable_home_says_what_to_do(home):
    home.write_text("")
    with pytest.raises(UserError, match="GRAPH_INSPECTOR_HOME"):
        app_settings()


def test_writers_keep_each_others_changes(tmp_path):
    path = tmp_path / "settings.json"
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: Settings(path).set(str(number), number), range(20)))
    assert [Settings(path).get(str(number)) for number in range(20)] == list(range(20))


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"version": 2}', "newer"), ("{", "not valid JSON"), ("[]", "damaged"), ('{"version": 1}', "damaged")],
)
def test_an_unreadable_file_is_named_and_kept(text, cause):
    settings = app_settings()
    settings.path.write_text(text)
    for use in (settings.get, settings.set):
        with pytest.raises(UserError, match=rf"settings\.json.*{cause}"):
            use("a", 1)
    assert settings.path.read_text() == text


def test_a_value_that_could_not_be_read_back_is_refused():
    app_settings().set("a", 1)
    with pytest.raises(UserError, match="nests"):
        app_settings().set("a", json.loads("[" * 150 + "]" * 150))
    assert app_settings().get("a") == 1


def test_the_recent_list_holds_the_latest_ten_once_each(tmp_path):
    for target in "abcdefghijkle":
        remember_project(Project(target, target.upper(), tmp_path, ()))
    assert "".join(each.name for each in recent_projects()) == "ELKJIHGFDC"


def test_a_damaged_recent_list_is_named():
    app_settings().set("recent", [{"name": "a"}])
    with pytest.raises(UserError, match="damaged"):
        recent_projects()
