"""Model archives: their files, encoder assets, safe loading, quantisation and ONNX export."""
