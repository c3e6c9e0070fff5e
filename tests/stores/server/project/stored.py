"""The graphs of the threads that every store must show."""

from tests.support.stored_threads import THREADS

globals().update({name.replace(" ", "_"): thread.build() for name, thread in THREADS.items()})
