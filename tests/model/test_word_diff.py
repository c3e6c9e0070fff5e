import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector.model.word_diff import diff_words

MARKS = {"same": "{}", "removed": "[-{}]", "added": "[+{}]"}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("refund 640 today", "refund 680 today", "refund [-640][+680] today"),
        ("a red kettle, paid", "a blue teapot, paid", "a [-red kettle][+blue teapot], paid"),
        ("the cat", "the cats", "the [-cat][+cats]"),
        ("one two", "one two three", "one two[+ three]"),
        ("订单已经发货，请查收", "订单尚未发货，请等待", "订单[-已经][+尚未]发货，请[-查收][+等待]"),
        ("same", "same", "same"),
        ("", "", ""),
    ],
)
def test_changes_are_whole_words(before, after, expected):
    assert "".join(MARKS[span.kind].format(span.text) for span in diff_words(before, after)) == expected


texts = st.text("ab 字.\n", max_size=20) | st.text("abcdef 字.", min_size=200)


@given(texts, texts)
def test_the_spans_hold_both_texts(before, after):
    spans = diff_words(before, after)
    assert "".join(span.text for span in spans if span.kind != "added") == before
    assert "".join(span.text for span in spans if span.kind != "removed") == after


def test_megabytes_are_studied_only_where_they_differ():
    filler = "lorem ipsum " * 100_000
    middle = diff_words(f"{filler}old {filler}", f"{filler}new {filler}")
    ends = diff_words(f"a {filler}b", f"c {filler}d")
    assert [span.text for span in middle if span.kind != "same"] == ["old", "new"]
    assert [span.kind for span in ends] == ["removed", "added"]
