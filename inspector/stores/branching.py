"""LangGraph keeps only each checkpoint's parent. This is where branches are taken to start."""


def starts_branch(parent_id: str | None, parent: object, head: object) -> bool:
    """For a checkpoint at the top. `parent` is None if it is not stored, and `head` is the newest branch's.

    Going on from an older branch starts one too, so that the newest always holds the store's head.
    A parent that was pruned is only a gap.
    """
    return head is not None and parent is not head and (parent is not None or not parent_id)
