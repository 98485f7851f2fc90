"""Nothing is lost: full disks, signals, crashes, links, pipes and permissions."""

import os
import resource
import signal
import stat
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import pytest
from support import cl_sort, command, files, preloading, refused, run

KEYS = np.random.default_rng(1).permutation(300_000).astype("<u4")  # more than a pipe holds
SORTED = np.sort(KEYS).tobytes()
BEFORE = {"keys": KEYS.tobytes(), "values": (~KEYS).tobytes()}
AFTER = {"keys": SORTED, "values": (~np.sort(KEYS)).tobytes()}
BOTH_IN_PLACE = "keys -t u32 -o keys --with values values"


@pytest.fixture(autouse=True)
def inputs(in_empty_folder: None) -> None:
    restore()


def restore() -> None:
    for name in os.listdir():
        os.remove(name)
    for name, content in BEFORE.items():
        Path(name).write_bytes(content)


def with_faults(**settings: int) -> dict[str, str]:
    named = {f"FAULT_{name.upper()}": str(int(value)) for name, value in settings.items()}
    return preloading("CL_SORT_FAULTS") | named


def calls_of(arguments: str, plain: bool = False) -> list[str]:
    calls = cl_sort(arguments, env=with_faults(log=True, plain=plain)).decode().split()
    assert "rename" in calls
    return calls


def recover() -> None:
    """What the manual says to do after a crash."""
    unfinished = list(Path().glob("cl-sort-new-*"))
    for original in list(Path().glob("*.cl-sort-old")):
        if unfinished:
            original.rename(original.stem)
        original.unlink(missing_ok=True)
    for path in unfinished:
        path.unlink()


@pytest.mark.parametrize("plain", [False, True], ids=["links", "no-links"])
@pytest.mark.parametrize("fault", [0, signal.SIGTERM, signal.SIGKILL], ids=["full", "term", "kill"])
def test_a_fault_at_any_call_leaves_all_old_or_all_new(fault: int, plain: bool) -> None:
    calls = calls_of(BOTH_IN_PLACE, plain)
    assert files() == AFTER
    for at, call in enumerate(calls, 1):
        restore()
        done = run(BOTH_IN_PLACE, env=with_faults(at=at, signal=fault, plain=plain))
        if fault == signal.SIGKILL:
            if not plain and at <= calls.index("linkat"):
                assert files() == BEFORE
            recover()
        if fault:
            assert files() in (BEFORE, AFTER), (at, call)
        else:
            assert (done.returncode, files()) in [(2, BEFORE), (0, AFTER)], (at, call)
            assert done.returncode == 2 or call in ("link", "fsync")  # of a folder


def test_a_full_disk_under_temporary_files_is_named() -> None:
    arguments = "keys -t u32 -o keys -S 2M -T ."
    calls = calls_of(arguments)
    restore()
    for at in [calls.index("pwrite") + 1, calls.index("pwrite") + 2]:
        message = refused(arguments, env=with_faults(at=at))
        assert "temporary file" in message
        assert "No space left" in message


def test_every_output_is_flushed_before_any_is_in_place() -> None:
    calls = calls_of(BOTH_IN_PLACE)
    named = calls.index("linkat")
    assert calls[named - 2 : named] == ["fsync", "fsync"]
    assert "pwrite" not in calls[named:]
    assert calls[-1] == "fsync"


def test_a_new_file_never_has_another_name() -> None:
    calls = cl_sort("keys -t u32 -o new", env=with_faults(log=True)).decode().split()
    assert calls[-3:] == ["fsync", "linkat", "fsync"]


def test_originals_left_by_a_crash_are_not_overwritten() -> None:
    Path("values.cl-sort-old").write_bytes(b"the original")
    assert "interrupted" in refused(BOTH_IN_PLACE)


def test_a_limit_on_file_size_is_an_error() -> None:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    assert "File too large" in refused("keys -t u32 -o keys", preexec_fn=limit)


def test_a_full_device_is_an_error_and_replaces_nothing() -> None:
    with open("/dev/full", "wb") as full:
        assert "No space left" in refused("keys -t u32 --with values values", stdout=full)
        assert "No space left" in refused("keys -t u32 --preview 3", stdout=full)


@contextmanager
def stalled(arguments: str, **how: Any) -> Iterator[tuple[subprocess.Popen[bytes], IO[bytes]]]:
    """A sort that is held halfway, since nothing reads the rest of its standard output."""
    with subprocess.Popen(command(arguments), stdout=subprocess.PIPE, **how) as process:
        assert process.stdout is not None
        assert process.stdout.read(1)
        yield process, process.stdout


@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP", "SIGKILL"])
def test_a_signal_amid_temporary_files_leaves_none(name: str) -> None:
    ending = signal.Signals[name]
    arguments = "keys -t u32 --with values values -S 2M -T ."
    with stalled(arguments, preexec_fn=heed_signals) as (process, _):
        process.send_signal(ending)
        assert process.wait() == -ending
    assert files() == BEFORE


def heed_signals() -> None:
    for ending in [signal.SIGINT, signal.SIGHUP]:
        signal.signal(ending, signal.SIG_DFL)


def test_a_reader_that_leaves_ends_it_in_silence() -> None:
    with stalled("keys -t u32 --with values values", stderr=subprocess.PIPE) as (
        process,
        output,
    ):
        output.close()
        assert process.wait() == -signal.SIGPIPE
        assert process.stderr is not None
        assert process.stderr.read() == b""
    assert files() == BEFORE


def test_an_input_that_grows_meanwhile_is_not_replaced() -> None:
    with stalled("keys -t u32 --with values values") as (process, output):
        with open("values", "ab") as values:
            values.write(b"more")
        output.read()
        assert process.wait() == 2
    assert Path("values").read_bytes() == BEFORE["values"] + b"more"


def temporary_folders(arguments: str, tmpdir: str) -> set[str]:
    with stalled(arguments, env=os.environ | {"TMPDIR": tmpdir}) as (process, output):
        opened = [os.readlink(link) for link in Path(f"/proc/{process.pid}/fd").iterdir()]
        output.read()
    return {os.path.dirname(path) for path in opened if path.endswith("(deleted)")}


def is_in_memory(folder: str) -> bool:
    return subprocess.check_output(["stat", "-f", "-c", "%T", folder]).strip() == b"tmpfs"


def test_where_temporary_files_go() -> None:
    if is_in_memory(".") or not is_in_memory("/dev/shm"):
        pytest.skip("needs one folder on disk and one in memory")
    given, tmpdir, beside = (tempfile.mkdtemp(dir=os.getcwd()) for _ in range(3))
    assert temporary_folders(f"keys -t u32 -S 2M -T {given}", tmpdir) >= {given}
    assert temporary_folders("keys -t u32 -S 2M", tmpdir) >= {tmpdir}
    in_memory = os.environ | {"TMPDIR": "/dev/shm"}
    explained = "keys -t u32 -S 2M --explain"
    assert f" in {beside}," in cl_sort(f"{explained} -o {beside}/out", env=in_memory).decode()
    assert "/tmp," in cl_sort(explained, env=in_memory).decode()


def test_permissions_and_group_are_kept() -> None:
    group = 4321 if os.geteuid() == 0 else (os.getgroups() or [os.getgid()])[-1]
    os.chown("keys", -1, group)
    os.chmod("keys", 0o660)
    cl_sort("keys -t u32 -o keys --with values new", umask=0o027)
    assert (stat.S_IMODE(os.stat("keys").st_mode), os.stat("keys").st_gid) == (
        0o660,
        group,
    )
    assert stat.S_IMODE(os.stat("new").st_mode) == 0o640


def test_an_access_list_is_kept() -> None:
    entries = [(1, 6, -1), (2, 4, 4321), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr("keys", "system.posix_acl_access", acl)
    except OSError:
        pytest.skip("this file system has no access lists")
    cl_sort("keys -t u32 -o keys")
    assert os.getxattr("keys", "system.posix_acl_access") == acl


def test_a_write_protected_file_is_not_replaced() -> None:
    os.chmod("keys", 0o444)
    os.chmod(".", 0o777)

    def as_ordinary_user() -> None:
        if os.geteuid() == 0:
            os.setresuid(65534, 0, 0)  # access() goes by the real user

    try:
        message = refused("keys -t u32 -o keys", preexec_fn=as_ordinary_user)
    except subprocess.SubprocessError:
        pytest.skip("cannot become an ordinary user")
    assert "Permission denied" in message


def test_links_are_followed() -> None:
    Path("link").symlink_to("keys")
    Path("dangling").symlink_to("new")
    cl_sort("link -t u32 -o link --with values dangling")
    assert (os.readlink("link"), os.readlink("dangling")) == ("keys", "new")
    assert (Path("keys").read_bytes(), Path("new").read_bytes()) == (
        SORTED,
        AFTER["values"],
    )


def test_a_named_pipe_is_written_to() -> None:
    os.mkfifo("pipe")
    with subprocess.Popen(command("keys -t u32 -o pipe")) as process:
        assert Path("pipe").read_bytes() == SORTED
    assert process.returncode == 0
    assert Path("pipe").is_fifo()


def test_a_descriptor_is_written_to_not_replaced() -> None:
    with open("log", "ab") as log:
        log.write(b"earlier")
        log.flush()
        cl_sort(f"keys -t u32 -o /dev/fd/{log.fileno()}", pass_fds=[log.fileno()])
    assert Path("log").read_bytes() == b"earlier" + SORTED


def test_output_is_not_redirected_onto_the_input() -> None:
    with open("keys", "r+b") as keys:
        assert "is the input" in refused("keys -t u32", stdout=keys)


def test_standard_input_is_read_from_where_it_stands() -> None:
    with open("keys", "rb", buffering=0) as keys:
        keys.read(8)
        assert cl_sort("- -t u32", stdin=keys) == np.sort(KEYS[2:]).tobytes()


def test_the_log_does_not_reach_a_file_when_standard_error_is_closed() -> None:
    run("keys -t u32 -v -o keys", preexec_fn=lambda: os.closerange(0, 3))
    assert Path("keys").read_bytes() == SORTED


def test_progress_shows_on_a_terminal_only() -> None:
    controller, terminal = os.openpty()
    with stalled("keys -t u32", stderr=terminal) as (_, output):
        shown = b""
        while b"left" not in shown:
            shown += os.read(controller, 4096)
        output.read()
    assert b"sorting [#" in shown
    assert b"/s" in shown
    os.close(controller)
    os.close(terminal)
