import pytest

from inspector.model.errors import UserError
from inspector.stores.notes import Notes
from inspector.stores.settings import Settings


def test_notes_belong_to_one_step_of_one_thread_of_one_graph(tmp_path):
    notes = Notes(tmp_path)
    for place in (("g", "t", "a"), ("g", "t", "b"), ("g", "u", "a"), ("h", "t", "a")):
        notes.set(*place, "".join(place))
    notes.set("g", "t", "b", None)
    notes.forget("g", "u")
    again = Notes(tmp_path)
    assert [again.get(*each) for each in ("gt", "gu", "ht")] == [{"a": "gta"}, {}, {"a": "hta"}]


def test_damaged_notes_are_reported_and_left_alone(tmp_path):
    Settings(tmp_path / "notes.json").set('["g", "t"]', {"a": 5})
    before = (tmp_path / "notes.json").read_bytes()
    with pytest.raises(UserError, match="damaged"):
        Notes(tmp_path).set("g", "t", "b", "text")
    assert (tmp_path / "notes.json").read_bytes() == before
