from inspector.cli.printing import print_table


def test_columns_line_up_with_wide_combining_and_escaped_characters(capsys):
    print_table(("NODE", "N"), [("查询订单", 1), ("e\u0301", 2), ("\x1b\ta", 3)])
    assert capsys.readouterr().out.splitlines() == [
        "NODE      N",
        "查询订单  1",
        "e\u0301         2",
        "\\u001b a  3",
    ]
