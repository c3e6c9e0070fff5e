"""The results as lines of a Markdown table."""

_COLUMNS = {
    "Work": 36,
    "Window": 9,
    "Peer": 9,
    "Floor": 9,
    "Peer ÷ window": 13,
    "Window ÷ floor": 14,
    "Target": 32,
    "Stall": 8,
    "MB": 5,
    "Peer MB": 7,
    "Load": 4,
}


def heading():
    return _line(_COLUMNS) + "\n" + _line("-" * width for width in _COLUMNS.values())


def line(row, ours, peer, floor):
    verdicts = (target.judge(ours, peer, floor) for target in row.targets)
    return _line(
        [
            row.title,
            *(each and seconds_text(each.seconds) for each in (ours, peer, floor)),
            peer and f"{peer.seconds / ours.seconds:.2f}×",
            floor and f"{ours.seconds / floor.seconds:.2f}×",
            "; ".join(f"{target}: {'met' if is_met else 'NOT MET'}" for target, is_met in verdicts),
            ours.stall and seconds_text(ours.stall),
            *(each and f"{each.megabytes:,.0f}" for each in (ours, peer)),
            f"{max(each.load for each in (ours, peer, floor) if each):.1f}",
        ]
    )


def seconds_text(seconds):
    return (
        f"{seconds:.{1 + (seconds < 10)}f} s"
        if seconds >= 1
        else f"{seconds * 1000:.{int(seconds < 0.01)}f} ms"
    )


def _line(cells):
    padded = ((cell or "").ljust(width) for cell, width in zip(cells, _COLUMNS.values(), strict=True))
    return f"| {' | '.join(padded)} |"
