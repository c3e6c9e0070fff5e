import threading

from inspector.project.file_watch import FileWatch


def test_saving_the_target_of_a_linked_file_is_noticed(tmp_path, qtbot):
    target, link = tmp_path / "shared" / "graph.py", tmp_path / "graph.py"
    target.parent.mkdir()
    target.touch()
    link.symlink_to(target)
    saved = threading.Event()
    watch = FileWatch([str(link)], saved.set, any_module=False)

    def save():
        target.write_text("changed")
        return saved.wait(0.1)

    try:
        qtbot.waitUntil(save)
    finally:
        watch.close()
