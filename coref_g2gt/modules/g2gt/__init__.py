"""The Graph-to-Graph Transformer's architectures, mention detector and linker."""
