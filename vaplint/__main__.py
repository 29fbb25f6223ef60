"""The command's entry point."""

import gc
import signal
import sys

from vaplint.cli import main


def run() -> None:
    # As an exception, the signal stops the renderers and removes their copies on its way out.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    gc.disable()  # parsing makes many objects and little garbage, so collecting would only cost time
    sys.setswitchinterval(0.0002)  # a thread that stages files waits this long after each system call
    try:
        main()
    finally:
        gc.freeze()  # the process is ending, and need not sweep what it read


if __name__ == "__main__":
    run()
