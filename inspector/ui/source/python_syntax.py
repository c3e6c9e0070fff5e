"""What to colour in Python source, line by line."""

from collections.abc import Iterator

from inspector.ui.source.code_edit import Run


def python_runs(source: str) -> Iterator[list[Run]]:
    """The runs of each line in turn. Lines are read only as they are asked for."""
    from pygments.lexers.python import PythonLexer
    from pygments.token import Token

    kinds = {
        Token.Keyword: "keyword",
        Token.Operator.Word: "keyword",
        Token.Name.Builtin: "builtin",
        Token.Name.Exception: "builtin",
        Token.Name.Decorator: "builtin",
        Token.Name.Function: "name",
        Token.Name.Class: "name",
        Token.String: "string",
        Token.Number: "number",
        Token.Comment: "comment",
    }
    runs: list[Run] = []
    column = 0
    for _, token, text in PythonLexer().get_tokens_unprocessed(source + "\n"):
        kind = next((kinds[each] for each in reversed(token.split()) if each in kinds), None)
        for number, part in enumerate(text.split("\n")):
            if number:
                yield runs
                runs, column = [], 0
            if kind and part:
                runs.append((column, column + len(part), kind))
            column += len(part)
