"""Every rule."""

from inspector.findings.bad_route import BadRoute
from inspector.findings.blind_router import BlindRouter
from inspector.findings.double_route import DoubleRoute
from inspector.findings.dropped_key import DroppedKey
from inspector.findings.duplicated_items import DuplicatedItems
from inspector.findings.early_join import EarlyJoin
from inspector.findings.heavy_state import HeavyState
from inspector.findings.ignored_tool_error import IgnoredToolError
from inspector.findings.ineffective_write import IneffectiveWrite
from inspector.findings.lost_write import LostWrite
from inspector.findings.mutated_state import MutatedState
from inspector.findings.orphan_tool_call import OrphanToolCall
from inspector.findings.repeated_effect import RepeatedEffect
from inspector.findings.repeated_tool_call import RepeatedToolCall
from inspector.findings.rule import Rule
from inspector.findings.stuck_join import StuckJoin
from inspector.findings.stuck_loop import StuckLoop
from inspector.findings.swallowed_interrupt import SwallowedInterrupt
from inspector.findings.unstorable_value import UnstorableValue
from inspector.findings.write_conflict import WriteConflict

RULES: tuple[type[Rule], ...] = (
    LostWrite,
    WriteConflict,
    DroppedKey,
    DuplicatedItems,
    IneffectiveWrite,
    MutatedState,
    UnstorableValue,
    HeavyState,
    BadRoute,
    DoubleRoute,
    BlindRouter,
    EarlyJoin,
    StuckJoin,
    StuckLoop,
    RepeatedToolCall,
    IgnoredToolError,
    OrphanToolCall,
    RepeatedEffect,
    SwallowedInterrupt,
)
