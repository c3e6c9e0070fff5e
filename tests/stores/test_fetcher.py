import queue

from inspector.stores.server.fetcher import Fetcher


def test_an_answer_that_cannot_be_read_is_a_problem_and_fetching_goes_on():
    changes = queue.SimpleQueue()
    fetcher = Fetcher(lambda: changes.put(None))
    fetcher.blocking = False
    assert fetcher.get("odd", lambda: {}["thread_id"], []) == []
    changes.get(timeout=10)
    assert "thread_id" in fetcher.problem and not fetcher.is_fetching

    fetcher.get("sound", lambda: ["a"], [])
    changes.get(timeout=10)
    assert fetcher.get("sound", lambda: ["a"], []) == ["a"]
