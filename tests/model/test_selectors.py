import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector.model.diff import ABSENT, format_path
from inspector.model.errors import UserError
from inspector.model.selectors import located, parse_path, pinned, select


@given(st.text(), st.lists(st.text() | st.integers(-999, 999)))
def test_any_path_is_read_back_as_it_is_written(key, rest):
    assert parse_path(format_path([key, *rest])) == (key, *rest)


@pytest.mark.parametrize("text", ["", "a.", ".a", "a..b", "a[", "a[b]", "[0]", "a b", "a[1]b", r"a['\x']"])
def test_a_bad_path_is_refused(text):
    with pytest.raises(UserError, match="is not a path"):
        parse_path(text)


def test_an_item_is_followed_by_a_unique_id_or_else_by_its_place():
    a, b = {"id": "a", "n": 1}, {"id": "b", "n": 2}
    selector = pinned([a, b], (-1, "n"))
    assert (select([b], selector), located([b], selector), select([a], selector)) == (2, (0, "n"), ABSENT)
    assert pinned([a, a, 5], (1,)) == (1,)
    assert pinned([4, 5], (-1,)) == (1,)
