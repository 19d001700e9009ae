"""A Ray cluster that uses only the loopback interface, for tests and benchmarks."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

RAY_ENVIRONMENT = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
"""Ray reads these when it is imported."""


@contextmanager
def start_local_cluster() -> Iterator[None]:
    """Run a four-CPU Ray cluster for the duration of the `with` block."""
    os.environ.update(RAY_ENVIRONMENT)
    import ray

    with tempfile.TemporaryDirectory() as home_directory:
        # Without this file, Ray queries cloud metadata servers, even with usage statistics disabled.
        Path(home_directory, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        with patch.dict(os.environ, HOME=home_directory):
            ray.init("local", num_cpus=4, include_dashboard=False, _node_ip_address="127.0.0.1")
        try:
            yield
        finally:
            ray.shutdown()
