import pytest

from inspector.model.diff import ABSENT
from inspector.model.secrets import Mask
from inspector.model.text_search import appearance
from inspector.model.values import Secret, Unreadable

RECORDS = [{"id": number, "name": f"item {number}"} for number in range(1000)]


@pytest.mark.parametrize("before", [ABSENT, []])
@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("STRASSE", "Hauptstraße"),
        ("it's", '"it\'s"'),
        ("a\nb", "a\nb"),
        ("C:\\x", "c:\\x"),
        ("2.5", 12.5),
        ("<damaged", Unreadable("damaged")),
        ("hunter2", Secret("hunter2")),
    ],
)
def test_a_text_is_found_at_the_end_of_a_long_list(before, text, value):
    after, mask = [*RECORDS, {"note": value}], Mask(reveal=True)
    assert appearance(text, "rows", before, after, mask) == ("rows", 1000, "note")
    assert appearance(text, "rows", before, RECORDS, mask) is None


def test_what_is_masked_is_not_found():
    after = [*RECORDS, {"password": "hunter2", "note": "use open-sesame-123"}]
    for text in ("hunter2", "sesame"):
        assert appearance(text, "rows", [], after, Mask().knowing(["open-sesame-123"])) is None
