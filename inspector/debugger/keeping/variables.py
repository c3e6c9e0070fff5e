"""The environment variables that a kept test sets, without giving any away."""

import json
import os
import re
from collections.abc import Iterable, Mapping

from inspector.debugger.keeping.forms import PLACEHOLDER
from inspector.model.secrets import is_secret_setting
from inspector.model.values import Value

_QUOTED_NAME = re.compile(r"""["']([A-Z][A-Z0-9_]+)["']""")
_SWITCH = re.compile(r"true|false|yes|no|on|off|\d{0,3}(\.\d{1,3})?", re.IGNORECASE)
_OURS = re.compile(r"PATH|PYTHON\w+|LANG(SMITH|CHAIN)_TRACING\w*")
# These clients cannot be made without a key, which the shell that exports the test may lack.
_PROVIDERS = ("openai", "anthropic", "google", "groq")


def variables_for(
    environment: Mapping[str, str], sources: Iterable[str], calls: list[Value]
) -> dict[str, str | None]:
    """From the probe's `environment`. None stands for a value that is left to wherever the test runs.

    A secret can have any name, so a value is written only if it is a switch, or the recording holds it too.
    """
    given = {name: value for name, value in environment.items() if value != os.environ.get(name)}
    named = {name for source in sources for name in _QUOTED_NAME.findall(source)}
    kinds = " ".join(str(call["request"].get("_type")) for call in calls)
    keys = {
        *(name for name, value in given.items() if is_secret_setting(name, value)),
        *(name for name in named if "_" in name and is_secret_setting(name, environment.get(name) or "?")),
        *(name for name in os.environ if name.endswith("_API_KEY")),
        *(f"{provider.upper()}_API_KEY" for provider in _PROVIDERS if provider in kinds),
    }
    requests = json.dumps([call["request"] for call in calls], ensure_ascii=False)
    variables: dict[str, str | None] = dict.fromkeys(given)
    for name, value in environment.items():
        if (name in given or name in named) and (_SWITCH.fullmatch(value) or value in requests):
            variables[name] = value
    variables |= dict.fromkeys(keys, PLACEHOLDER)
    return {name: variables[name] for name in sorted(variables) if not _OURS.fullmatch(name)}
