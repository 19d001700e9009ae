"""The registry of G2GT architectures."""

from allennlp.common import Registrable

from coref_g2gt.modules.g2gt.network_builder import BUILT_IN_NETWORKS


class Architecture(Registrable):
    """The base class for registering a custom architecture.

    A subclass must also inherit from `Network`. Its constructor receives `components`, a `NetworkComponents`,
    and the settings in the config's `architecture` section.
    """


# `build_network` constructs these directly. Registration reserves their names and lists them as choices.
for _name, _network_class in BUILT_IN_NETWORKS.items():
    Architecture.register(_name)(_network_class)
