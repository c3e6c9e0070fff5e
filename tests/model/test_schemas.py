import socket
from typing import Literal

import pytest
from langchain_core.messages import AnyMessage, BaseMessage
from pydantic import BaseModel, Field

from inspector.model.errors import UserError
from inspector.model.schemas import check


class Item(BaseModel):
    price: float = Field(ge=0)


class Order(BaseModel):
    id: int
    item: Item | None = None
    items: list[Item] = []
    note: str | None = None
    tier: Literal["a", "b"] = "a"
    messages: list[AnyMessage] = []
    last: BaseMessage | None = None


SCHEMA = Order.model_json_schema()


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({}, "id is required."),
        ([], "The value must be an object."),
        ({"id": "hunter2"}, "id must be a whole number."),
        ({"id": 1, "note": 2}, "note must be text or null."),
        ({"id": 1, "tier": "c"}, 'tier must be one of ["a", "b"].'),
        ({"id": 1, "item": {"price": "x"}}, "item.price must be a number."),
        ({"id": 1, "items": [{"price": 1}, {"price": -1}]}, "items[1].price must be at least 0."),
        (
            {"id": 1, "messages": [3]},
            'messages[0] must be a message, such as {"role": "user", "content": "Hello"}.',
        ),
    ],
)
def test_a_mismatch_names_its_path(value, message):
    with pytest.raises(UserError) as raised:
        check(value, SCHEMA)
    assert str(raised.value) == message


@pytest.mark.parametrize(
    "message", ["hi", ["user", "hi"], {"role": "user", "content": "hi"}, {"type": "ai", "content": ""}]
)
def test_shorthand_messages_fit(message):
    assert check({"id": 1, "messages": [message], "last": message}, SCHEMA) is None
    assert check({"id": 1, "messages": message}, SCHEMA) is None


def test_required_keys_can_be_waived_but_types_still_count():
    check({"item": {}}, SCHEMA, enforce_required=False)
    with pytest.raises(UserError):
        check({"id": "x"}, SCHEMA, enforce_required=False)


@pytest.mark.parametrize(
    "schema", [{"type": "nonsense"}, {"required": "id"}, {"$ref": "#/gone"}, {"$ref": "#"}, None]
)
def test_an_invalid_schema_checks_nothing(schema):
    assert check({}, schema) is None


@pytest.mark.parametrize("keyword", ["$ref", "$dynamicRef"])
def test_remote_references_are_not_fetched(keyword):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        check(1, {keyword: f"http://127.0.0.1:{server.getsockname()[1]}/schema.json"})
        with pytest.raises(BlockingIOError):
            server.accept()
