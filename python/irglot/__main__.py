"""The `irglot` command."""

import os
import signal
import sys
import sysconfig

from . import _native


def main() -> None:
    """Runs the command line, and exits with its status."""
    # Python's own handler could not run until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The z3 that `irglot[prove]` installs is here, even when the environment is not activated.
    os.environ["PATH"] = os.pathsep.join([os.environ.get("PATH", os.defpath), sysconfig.get_path("scripts")])
    sys.exit(_native.run_command(["irglot", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
