"""Prediction results: clusters of mentions, rewritten text and the HTML report."""
