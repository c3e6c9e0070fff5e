from hypothesis import given
from hypothesis import strategies as st

from inspector.model.secrets import MASK, Mask
from inspector.ui.conversation.pieces import PIECE_LENGTH, cut


def texts(text, mask=None, markdown=False):
    return [piece.masked(mask or Mask()) for piece in cut(text, len(text), markdown=markdown)]


@given(st.text("ab \n", min_size=1, max_size=8), st.integers(1, 1500))
def test_pieces_are_short_lose_nothing_and_stay_put_as_the_text_grows(unit, repeats):
    pieces = texts(unit * repeats)
    assert "".join(pieces) == unit * repeats
    assert max(map(len, pieces)) <= PIECE_LENGTH
    assert texts(unit * (repeats + 500))[: len(pieces) - 1] == pieces[:-1]


def test_a_secret_that_straddles_a_cut_is_masked():
    for shift in range(1, 20):
        text = "." * (PIECE_LENGTH - shift) + "correct-horse-battery" + "." * 50
        shown = "".join(texts(text, Mask().knowing(["correct-horse-battery"])))
        assert set(shown) == {".", MASK[0]}


def test_code_blocks_and_tables_carry_on_in_the_next_piece():
    assert texts("```py\n" + "x = 1\n" * 100 + "```\n", markdown=True)[1].startswith("```\nx = 1")
    assert texts("|a|b|\n|-|-|\n" + "|1|2|\n" * 200, markdown=True)[2].startswith("|a|b|\n|-|-|\n|1|2|")
