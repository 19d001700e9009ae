"""Import of the user's packages by AllenNLP's rules, but without importing AllenNLP, which takes seconds."""

import importlib
import logging
import pkgutil
import sys
from collections.abc import Iterable
from pathlib import Path

from coref_g2gt.errors import InputError
from coref_g2gt.formats.files import read_lines, strip_line

logger = logging.getLogger(__name__)

_PLUGIN_FILES = (".allennlp_plugins", "~/.allennlp/plugins")


def import_plugins(packages: Iterable[str]) -> None:
    """Import the modules that the plugin files list, and then `packages` with their submodules."""
    if (working_directory := str(Path.cwd())) not in sys.path:
        sys.path.append(working_directory)
    importlib.invalidate_caches()
    for path in (Path(name).expanduser() for name in _PLUGIN_FILES):
        lines = [strip_line(line) for _, line in read_lines(path)] if path.is_file() else []
        for module_name in filter(None, lines):
            try:
                importlib.import_module(module_name)
            except ModuleNotFoundError as error:  # As in AllenNLP, because the model may not need it.
                logger.error("%s: the plugin %r could not be loaded: %s", path, module_name, error)
    for package in packages:
        try:
            _import_with_submodules(package)
        except ModuleNotFoundError as error:
            raise InputError(f"--include-package {package}: {error}") from error


def _import_with_submodules(module_name: str) -> None:
    module = importlib.import_module(module_name)
    for submodule in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if not submodule.name.startswith(("_", "test")):
            _import_with_submodules(f"{module_name}.{submodule.name}")
