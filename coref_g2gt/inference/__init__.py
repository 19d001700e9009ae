"""Prediction engines, post-processing and the ONNX runtime."""
