"""The networks, as PyTorch modules that do not depend on AllenNLP."""
