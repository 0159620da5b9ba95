import os
import subprocess


def pytest_cmdline_main(config):
    """A bare `pytest` goes through the cycles, one of which starts pytest again. With arguments it is plain pytest."""
    if config.invocation_params.args or os.environ.get("VERIFY_CYCLES_RUNNING"):
        return None
    return subprocess.call(["verify-cycles", "run"])
