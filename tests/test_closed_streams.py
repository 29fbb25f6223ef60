"""The exit code survives a stderr that nobody reads."""

import os
import subprocess
import sys

from tests.support import binding, policy, process, write


def test_broken_input_exits_with_2_when_both_streams_are_a_closed_pipe():
    write("a.yaml", "a: [\n")
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([sys.executable, "-m", "vaplint", "check"], stdout=writer, stderr=writer, check=False)
    os.close(writer)
    assert result.returncode == 2


def test_findings_are_printed_without_a_stderr():
    write("a.yaml", policy(), binding())
    result = process("check", preexec_fn=lambda: os.close(2))
    assert (result.returncode, b"a.yaml:9" in result.stdout) == (1, True)
