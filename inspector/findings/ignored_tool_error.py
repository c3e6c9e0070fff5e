"""A tool failed or returned nothing, and the model answered as if it had not."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from inspector.findings.moment import Moment
from inspector.findings.recent import Recent
from inspector.findings.rule import Rule
from inspector.findings.wording import stems, suggests
from inspector.model.finding import Evidence, Finding
from inspector.model.history import Task
from inspector.model.messages import ASSISTANT, TOOL, USER, ChatMessage, parse_message

_ERROR = re.compile(
    r"""\s*(\{\s*["']error["']\s*:\s*(?!null|none|false|""|'')\S"""
    r"|(tool )?(error|exception|failed|failure)\s*[:!(-]|(error|failed) (\w+ing|while|to)\b"
    r"|\w+(error|exception)\s*[:(]|traceback \(|错误[:：])",
    re.IGNORECASE,
)
_NO_RESULTS = re.compile(r"\[\]|\{\}|(no (results?|matches|records?)|not|nothing)( found)?\.?", re.IGNORECASE)
_NO_VALUE = ("", "null", "None", '""')
# Tools that act may well have nothing to return.
_ACTIONS = stems(
    "send save set write delete remove update create add log notif store record post put insert upsert mark "
    "cancel close clear reset transfer remember turn start stop run exec wait sleep think publish submit book"
)
_ADMISSION = re.compile(
    r"\b(no|not|none|nothing|never|cannot|unable|sorry|apolog\w*|unfortunately|afraid|error\w*|fail\w*"
    r"|problem\w*|issue|issues|trouble|unavailable|unreachable|unknown|invalid|missing|empty|zero|down"
    r"|offline|wrong|timed|timeout|try again|reject\w*|den(y|ied)|declin\w*|refus\w*|blocked|limit"
    r"|undefined|impossible|nicht|kein\w*|leider|fehler|pas|aucun\w*|désolé\w*|erreur|siento|ning[uú]n\w*"
    r"|não|erro|desculp\w*|non|errore|niet|geen|не|нет|ошибк\w*|извин\w*)\b|n['’]t\b"
    r"|抱歉|对不起|無法|无法|失败|失敗|错误|錯誤|出错|没|沒|未能|未找|不能|不到|不可|稍后"
    r"|ません|すみません|申し訳|エラー|죄송|없|실패|오류|못",
    re.IGNORECASE,
)
_ONLY_A_QUESTION = re.compile(r"[^.!。！]*[?？]\s*")


class _Failure(NamedTuple):
    tool: str
    node: str
    result: str
    is_error: bool
    position: int


class IgnoredToolError(Rule):
    kind = "ignored-tool-error"

    def __init__(self) -> None:
        self._failures: defaultdict[str, list[_Failure]] = defaultdict(list)
        self._tools: Recent[str, str] = Recent()

    def on_step(self, moment: Moment) -> Iterator[Finding]:
        failures = self._failures[moment.scope]
        if moment.is_entry:
            failures.clear()
            return
        posted = [each for each in moment.posted if not moment.path.inner_positions(each.task)]
        for task, _, message in posted:
            self._tools.update((call.id, call.name) for call in message.tool_calls)
            if message.role == TOOL:
                # The model tried again, or tried something else. Only the latest round counts.
                if failures and failures[0].position != moment.position:
                    failures.clear()
                if failure := self._failure(moment, task, message):
                    failures.append(failure)
            elif message.role == USER:
                failures.clear()
            elif message.role == ASSISTANT:
                yield from self._judge(moment, task, message)
        if failures and not posted:
            # The reply may have gone into a key that is not a conversation.
            for task in moment.tasks:
                for call in moment.last_calls(task, "model")[-1:]:
                    if call.output is not None:
                        yield from self._judge(
                            moment, task, parse_message(moment.store.call_value(call.output))
                        )

    def forget(self, scope: str) -> None:
        self._failures.pop(scope, None)

    def _failure(self, moment: Moment, task: Task, message: ChatMessage) -> _Failure | None:
        tool, text = self._tools.pop(message.tool_call_id, message.name) or "A tool", message.text.strip()
        raised = [call.error for call in moment.last_calls(task, "tool") if call.name == tool]
        is_error = message.failed or bool(_ERROR.match(text)) or (bool(raised) and all(raised))
        has_nothing = not (message.images or message.attachments) and (
            bool(_NO_RESULTS.fullmatch(text)) or (text in _NO_VALUE and not suggests(tool, _ACTIONS))
        )
        return _Failure(tool, task.node, text, is_error, moment.position) if is_error or has_nothing else None

    def _judge(self, moment: Moment, task: Task, reply: ChatMessage) -> Iterator[Finding]:
        failures = self._failures[moment.scope]
        if reply.tool_calls or not reply.text or not failures:
            return
        if not (_ADMISSION.search(reply.text) or _ONLY_A_QUESTION.fullmatch(reply.text)):
            for failure in failures:
                if len(failure.result) <= len("null") or failure.result not in reply.text:
                    yield self.found(
                        moment.position,
                        None,
                        (failure.node, task.node),
                        f"{failure.tool} {'failed' if failure.is_error else 'returned nothing'}, "
                        f"and {task.node} then answered without trying again or saying so. "
                        "The answer may be made up.",
                        "Have the tool say plainly what went wrong, and tell the model to retry or admit it. "
                        "Or route failures to a node that handles them.",
                        cause=failure.tool,
                        is_proven=False,
                        evidence=(
                            Evidence("result", failure.result, failure.node),
                            Evidence("answer", reply.text, task.node),
                        ),
                        source=moment.code.tool_source(failure.node, failure.tool),
                    )
        failures.clear()
