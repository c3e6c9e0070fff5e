from tests.support.stored_threads import THREADS


def thread(configurable):
    return THREADS[configurable["name"]].build()
