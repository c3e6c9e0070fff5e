import enum

import pytest
from langchain_core.messages import AnyMessage
from pydantic import BaseModel, Field, SecretStr
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from inspector.model.errors import UserError
from inspector.model.secrets import MASK
from inspector.ui.forms.value_editor import ValueEditor


class Tier(enum.Enum):
    FREE = "free"
    PAID = "paid"


class Address(BaseModel):
    city: str
    previous: "Address | None" = None


class Request(BaseModel):
    query: str = Field(examples=["Where is it?"])
    count: int = 3
    amount: float | None = None
    urgent: bool = False
    tier: Tier = Tier.FREE
    tags: list[str] = []
    address: Address | None = None
    messages: list[AnyMessage] = []
    api_key: str = ""
    pin: SecretStr | None = None


@pytest.fixture
def make(qtbot):
    def make(schema, enforce_required=False):
        editor = ValueEditor(schema, enforce_required=enforce_required)
        qtbot.addWidget(editor)
        editor.resize(700, 150)
        editor.show()
        return editor

    return make


@pytest.fixture
def editor(make):
    return make(Request.model_json_schema())


def control(editor, name):
    return editor.form.fields[name].editor


def test_empty_fields_are_left_out_and_show_defaults_and_examples(editor):
    assert editor.value() == {}
    assert control(editor, "count").placeholderText() == "3"
    assert control(editor, "query").placeholderText() == "e.g. Where is it?"
    assert control(editor, "tier").currentText() == "Default (free)"


def test_what_is_typed_gets_its_type(editor, qtbot):
    typed = {
        "query": "7",
        "count": "0",
        "amount": "1.5",
        "tags": '["a"]',
        "address.city": "Oslo",
        "messages": "hi",
    }
    for name, text in (typed | {"address.previous": '{"city": "Rome"}'}).items():
        qtbot.keyClicks(control(editor, name), text)
    control(editor, "urgent").setCurrentText("false")
    control(editor, "tier").setCurrentText("paid")
    assert editor.value() == {
        "query": "7",
        "count": 0,
        "amount": 1.5,
        "urgent": False,
        "tier": "paid",
        "tags": ["a"],
        "address": {"city": "Oslo", "previous": {"city": "Rome"}},
        "messages": [{"role": "user", "content": "hi"}],
    }


@pytest.mark.parametrize(
    ("name", "text"), [("count", "1.5"), ("amount", "nan"), ("tags", "[oops"), ("tags", "[1]")]
)
def test_a_bad_field_is_named_and_marked(editor, qtbot, name, text):
    qtbot.keyClicks(control(editor, name), text)
    with pytest.raises(UserError, match=f"^{name}"):
        editor.value()
    assert control(editor, name).property("invalid")
    assert editor.form.fields[name].note.text()


def test_required_keys_are_demanded_in_both_modes(make):
    editor = make(Request.model_json_schema(), enforce_required=True)
    for mode in ("form", "json"):
        assert editor.set_mode(mode)
        with pytest.raises(UserError, match="query is required"):
            editor.value()


def test_switching_keeps_even_what_the_form_cannot_show(editor, qtbot):
    value = {
        "query": "",
        "amount": None,
        "address": {"city": "Oslo", "floor": 2},
        "messages": [["user", "a"], ["assistant", "b"]],
        "other": [1],
    }
    editor.set_value(value)
    qtbot.keyClicks(control(editor, "count"), "5")
    for mode in ("json", "form", "json"):
        assert editor.set_mode(mode)
        assert editor.value() == value | {"count": 5}


def test_emptying_a_nested_object_removes_it(editor):
    editor.set_value({"address": {"city": "Oslo"}})
    control(editor, "address.city").clear()
    assert editor.value() == {}


@pytest.mark.parametrize("text", ["{oops", "[1]"])
def test_json_that_has_no_form_stays_as_it_is(editor, text):
    editor.set_mode("json")
    editor.json.set_text(text)
    assert not editor.set_mode("form")
    assert (editor.mode, editor.json.text(), editor.json.error.isVisible()) == ("json", text, True)


def test_secrets_are_hidden_in_both_modes_and_restored(editor):
    value = {"api_key": "hunter2", "pin": "1234", "headers": {"Authorization": "Bearer x"}}
    editor.set_value(value)
    assert control(editor, "pin").echoMode() == QLineEdit.EchoMode.Password
    editor.form.fields["api_key"].reveal.click()
    assert control(editor, "api_key").displayText() == "hunter2"
    editor.set_mode("json")
    assert editor.json.text().count(MASK) == 3
    assert editor.value() == value
    editor.json.set_text(editor.json.text().replace(MASK, "new", 1))
    assert editor.value() == value | {"api_key": "new"}


def test_keys_change_and_submit(editor, qtbot):
    with qtbot.waitSignals([editor.changed, editor.submitted]):
        qtbot.keyClicks(control(editor, "query"), "a")
        qtbot.keyClick(control(editor, "query"), Qt.Key.Key_Return)
    submissions = []
    editor.submitted.connect(lambda: submissions.append(1))
    for name in ("messages", "tags"):
        qtbot.keyClick(control(editor, name), Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    assert len(submissions) == 2


def test_columns_follow_the_width(editor, qtbot):
    query, count = editor.form.fields["query"], editor.form.fields["count"]
    qtbot.waitUntil(lambda: query.y() == count.y() and query.x() < count.x())
    editor.resize(300, 150)
    qtbot.waitUntil(lambda: query.y() < count.y())


@pytest.mark.parametrize("schema", [None, {"type": "string"}, {"$ref": "#"}, {"properties": 3}])
def test_a_schema_without_fields_is_edited_as_json(make, schema):
    editor = make(schema)
    editor.set_value("text")
    assert (editor.mode, editor.has_form, editor.value()) == ("json", False, "text")


def test_a_large_form_shows_more_fields_on_request_and_keeps_the_values_of_the_rest(make):
    editor = make({"type": "object", "properties": {f"k{at}": {"type": "string"} for at in range(500)}})
    editor.set_value({"k50": "a", "k499": "b"})
    assert "k50" not in editor.form.fields and "452 fields left" in editor.form.more.text()
    editor.form.more.click()
    field = editor.form.fields["k50"].editor
    field.insert("x" * 300_000)
    assert field.text() == "a"
    field.setText("c")
    assert editor.value() == {"k50": "c", "k499": "b"}
