import pytest

from inspector.ui.theme import theme


@pytest.fixture(autouse=True)
def light_theme(qapp):
    if theme.is_dark or not qapp.styleSheet():
        theme.apply(dark=False)
