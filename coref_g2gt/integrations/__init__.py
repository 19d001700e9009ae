"""Adapters that run the resolver in other frameworks."""
