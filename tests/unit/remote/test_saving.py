import os
import stat

from cli.remote.reports.output import saving


def test_saving_writes_through_a_link_or_a_pipe_and_keeps_a_private_file_private(tmp_path):
    private, link, pipe = tmp_path / "private.csv", tmp_path / "link.csv", tmp_path / "pipe"
    private.touch(0o600)
    link.symlink_to(private)
    os.mkfifo(pipe)

    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        for output in (link, pipe):
            with saving(output) as target:
                target.write(b"figures")
        assert reader.read() == b"figures"

    assert (link.is_symlink(), pipe.is_fifo()) == (True, True)
    assert (private.read_bytes(), stat.S_IMODE(private.stat().st_mode)) == (b"figures", 0o600)
