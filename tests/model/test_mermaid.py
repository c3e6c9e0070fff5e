import re

from inspector.model.activity import Activity, EdgeActivity, NodeActivity
from inspector.model.mermaid import to_mermaid
from inspector.probe.description import START
from tests.support.topologies import AGENT, JOIN, NESTED, ODD_NAMES, ODD_TEXT, UNKNOWN_TARGETS, chain, graph


def test_conditional_edges_are_dashed_and_labelled():
    assert to_mermaid(AGENT).splitlines() == [
        "flowchart TD",
        '    n0(["start"])',
        '    n1("agent")',
        '    n2("tools")',
        '    n3(["end"])',
        "    n0 --> n1",
        '    n1 -.->|"call"| n2',
        '    n1 -.->|"done"| n3',
        "    n2 --> n1",
    ]


def test_subgraphs_nest():
    blocks = re.findall(r'^( +)(subgraph|end)(?: n\d+ \["(\w+)"\])?$', to_mermaid(NESTED), re.MULTILINE)
    assert [(len(indent) // 4, name or word) for indent, word, name in blocks] == [
        (1, "outer"),
        (2, "middle"),
        (3, "inner"),
        (3, "end"),
        (2, "end"),
        (1, "end"),
    ]


def test_users_text_is_escaped_and_loses_nothing():
    quoted = re.findall(r'"(.*?)"', to_mermaid(ODD_TEXT))
    assert not any(re.search(r"[<>&\\`\x00-\x1f]", text) for text in quoted)
    decoded = {re.sub(r"#(\d+);", lambda code: chr(int(code[1])), text) for text in quoted}
    assert decoded >= {name.replace("\n", " ") for name in ODD_NAMES}


def test_underscores_are_escaped_only_where_markdown_reads_them():
    text = to_mermaid(chain("after_sales", "_private_"))
    assert '"after_sales"' in text
    assert '"#95;private#95;"' in text


def test_joins_and_unknown_targets_are_marked():
    assert to_mermaid(JOIN).count("==>") == 3
    assert "classify (targets unknown)" in to_mermaid(UNKNOWN_TARGETS)


def test_an_end_that_nothing_reaches_is_left_out():
    assert "end" not in to_mermaid(graph((START, "a")))


def test_the_path_is_heavy_and_the_rest_is_faint():
    nodes = {"agent": NodeActivity("current", visits=2), "tools": NodeActivity("next")}
    lines = to_mermaid(AGENT, Activity(nodes, {("agent", "tools"): EdgeActivity()})).splitlines()
    assert {line.strip() for line in lines} >= {
        'n1("agent (ran 2 times)")',
        'n2("tools (next)")',
        "class n1 ran",
        "class n0,n2,n3 notRun",
        "linkStyle 1 stroke-width:3px",
        "linkStyle 0,2,3 opacity:0.35",
    }
