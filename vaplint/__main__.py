"""The command's entry point."""

import gc

from vaplint.cli import main


def run() -> None:
    gc.disable()  # parsing makes many objects and little garbage, so collecting would only cost time
    try:
        main()
    finally:
        gc.freeze()  # the process is ending, and need not sweep what it read


if __name__ == "__main__":
    run()
