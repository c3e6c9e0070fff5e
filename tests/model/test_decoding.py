import datetime
import decimal
import enum
import json
import pathlib
import uuid
from dataclasses import dataclass

import numpy
import ormsgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.types import Send
from pydantic import BaseModel, SecretStr

from inspector.model import arrays, decoding
from inspector.model.decoding import Decoder
from inspector.model.equality import same
from inspector.model.messages import parse_message
from inspector.model.rendering import preview, to_text
from inspector.model.secrets import Mask
from inspector.model.values import Secret, Unreadable, type_name


@dataclass
class Box:
    content: object


class Order(BaseModel):
    item: str


class Colour(enum.Enum):
    RED = "red"


def stored(value):
    kind, data = JsonPlusSerializer().dumps_typed(value)
    return data, kind


def show(value):
    """What every panel does with a value."""
    return preview(value, Mask()), to_text(value, Mask()), same(value, value)


scalars = st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.text() | st.binary()
plain = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text() | st.integers(0, 9), inner, max_size=4)
    ),
)
names = st.sampled_from(
    ["UUID", "date", "time", "timedelta", "Path", "compile", "Send", "SecretStr", "AIMessage"]
)
modules = st.sampled_from(["uuid", "datetime", "pathlib", "re", "langgraph.types"])
SAMPLE = {
    "chat": [AIMessage("Hi", id="1")],
    "box": Box({1, 2}),
    "when": datetime.date(2024, 1, 2),
    "n": [1.5, None],
}


@given(plain)
def test_plain_values_come_back_as_they_were(value):
    assert same(Decoder().decode(*stored(value)), value)


@given(st.lists(plain, max_size=3))
def test_objects_come_back_as_their_type_and_fields_and_are_shared(contents):
    decoder, blob = Decoder(), stored([Box(each) for each in contents])
    for box, again, content in zip(decoder.decode(*blob), decoder.decode(*blob), contents, strict=True):
        assert (type_name(box), box is again) == ("Box", True)
        assert same(box["content"], content)


@pytest.mark.parametrize(
    ("value", "name", "shown", "call"),
    [
        (
            Order(item="tea"),
            "Order",
            {"item": "tea"},
            {"kwargs": {"item": "tea"}, "method": [None, "construct"]},
        ),
        (Colour.RED, "Colour", "red", {"args": ["red"]}),
        ({3}, "set", [3], {"args": [[3]]}),
        (decimal.Decimal("1.5"), "Decimal", "1.5", {"args": ["1.5"]}),
        (uuid.UUID(int=1), "UUID", str(uuid.UUID(int=1)), {"args": [uuid.UUID(int=1).hex]}),
        (datetime.date(2024, 1, 2), "date", "2024-01-02", {"args": [2024, 1, 2]}),
        (datetime.time(3, 4), "time", "03:04:00", {"args": [3, 4, 0, 0, None], "kwargs": {"fold": 0}}),
        (pathlib.Path("notes"), type(pathlib.Path()).__name__, "notes", {"args": ["notes"]}),
        (Send("work", 1), "Send", {"node": "work", "arg": 1}, {"kwargs": {"node": "work", "arg": 1}}),
    ],
)
def test_msgpack_and_json_give_the_same_inert_value(value, name, shown, call):
    constructor = {"lc": 2, "type": "constructor", "id": [*type(value).__module__.split("."), name], **call}
    for decoded in (
        Decoder().decode(*stored(value)),
        Decoder().decode(json.dumps(constructor).encode(), "json"),
    ):
        assert (type_name(decoded), decoded) == (name, shown)


def test_json_messages_secrets_and_pickles():
    message = Decoder().decode(json.dumps(dumpd(AIMessage("Hi", id="1"))).encode(), "json")
    assert (type_name(message), parse_message(message).text) == ("AIMessage", "Hi")
    assert Decoder().decode(*stored(SecretStr("key"))) == Secret("key")
    assert "pickle" in Decoder().decode(b"\x80\x04.", "pickle").reason


GRID = numpy.arange(24).reshape(2, 3, 4)


@pytest.mark.parametrize(
    "array",
    [
        *(GRID.astype(kind) for kind in ("bool", "int8", ">u2", "int64", "float16", "float32", "<U3")),
        numpy.asfortranarray(GRID),
        GRID.T,
        GRID[:, ::2],
        numpy.array(1.5),
        numpy.array(["é", "", "😀!"]),
    ],
)
def test_an_array_shows_its_items(array):
    decoded = Decoder().decode(*stored(array))
    assert (type_name(decoded), decoded["shape"]) == ("ndarray", list(array.shape))
    assert numpy.dtype(decoded["dtype"]).name == array.dtype.name
    assert same(decoded["items"], array.tolist())


@pytest.mark.parametrize("array", [numpy.zeros(arrays.MOST_ITEMS + 1, "int8"), numpy.array([1j])])
def test_a_large_or_unusual_array_keeps_its_bytes(array):
    assert Decoder().decode(*stored(array))["data"] == array.tobytes()


@settings(max_examples=300)
@given(
    st.sampled_from(["<i2", "<U1", "<U0", "<U-1", ""]) | scalars,
    st.lists(st.integers(-2, 3) | st.just(10**12), max_size=3) | plain,
    st.sampled_from("CF"),
    st.binary(max_size=12) | scalars,
)
def test_arrays_of_any_form_can_be_shown(dtype, shape, order, data):
    payload = ormsgpack.packb([dtype, shape, order, data], option=ormsgpack.OPT_NON_STR_KEYS)
    assert show(Decoder().decode(ormsgpack.packb(ormsgpack.Ext(6, payload))))[2]


@settings(max_examples=300)
@given(st.binary(max_size=60), st.sampled_from(["msgpack", "json"]))
def test_any_bytes_give_a_value_that_can_be_shown(data, kind):
    assert show(Decoder().decode(data, kind))[2]


@settings(max_examples=500)
@given(st.lists(st.tuples(st.integers(0, 10**6), st.binary(max_size=2)), min_size=1, max_size=3))
def test_a_damaged_blob_does_not_spoil_the_next(damage):
    decoder, (whole, _) = Decoder(), stored(SAMPLE)
    data = bytearray(whole)
    for place, new in damage:
        data[place % len(data) : place % len(data) + 1] = new
    assert show(decoder.decode(bytes(data)))[2]
    assert same(decoder.decode(whole), Decoder().decode(whole))


@settings(max_examples=300)
@given(st.integers(0, 9), modules | scalars, names | scalars, plain)
def test_objects_of_any_form_can_be_shown(code, module, name, content):
    payload = ormsgpack.packb([module, name, content, None], option=ormsgpack.OPT_NON_STR_KEYS)
    assert show(Decoder().decode(ormsgpack.packb(ormsgpack.Ext(code, payload))))[2]
    call = {"lc": 2, "type": "constructor", "id": [module, name], "kwargs" if code % 2 else "args": content}
    assert show(Decoder().decode(json.dumps(call, default=repr).encode(), "json"))[2]


def objects_within_objects(times, lists=0, core=b"\x01"):
    for _ in range(times):
        core = b"\xc9" + (len(core) + lists).to_bytes(4) + b"\x07" + b"\x91" * lists + core
    return core


ABSURD = {
    "deep lists": lambda: b"\x91" * 100_000 + b"\x01",
    "lists too deep to show": lambda: b"\x91" * 400 + b"\x01",
    "deep keys": lambda: b"\x81" + b"\x91" * 100_000 + b"\x01\x01",
    "deep objects": lambda: objects_within_objects(5000),
    "deep lists in deep objects": lambda: objects_within_objects(40, lists=1000),
    "depth that adds up": lambda: objects_within_objects(10, lists=200),
    "a large value in deep objects": lambda: objects_within_objects(100, core=ormsgpack.packb(bytes(2**20))),
    "a claimed list": lambda: b"\xdd\xff\xff\xff\xff",
    "a claimed map": lambda: b"\xdf\xff\xff\xff\xff",
    "a claimed text": lambda: b"\xdb\xff\xff\xff\xff",
    "a claimed object": lambda: b"\xc9\xff\xff\xff\xff\x05",
    "claims that each could hold": lambda: b"\xdd\x00\x10\x00\x00" * 1000 + b"\xc1" * 2**20,
    "claimed maps that each could hold": lambda: b"\xdf\x00\x08\x00\x00\x01" * 1000 + b"\xc1" * 2**20,
    "too many bytes": lambda: bytes(decoding.MOST_BYTES + 1),
}


@pytest.mark.parametrize("name", [*ABSURD, "deep JSON"])
def test_absurd_size_or_nesting_is_refused(name):
    blob = (ABSURD[name](), "msgpack") if name in ABSURD else (b"[" * 100_000 + b"]" * 100_000, "json")
    assert isinstance(Decoder().decode(*blob), Unreadable)


def test_the_deepest_value_that_langgraph_writes_is_read():
    value = []
    for _ in range(250):
        value = [value]
    decoded = Decoder().decode(*stored(value))
    assert same(decoded, value)
    assert show(decoded)[2]
