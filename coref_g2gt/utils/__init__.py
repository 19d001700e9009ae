"""Utilities that do not depend on coreference."""
