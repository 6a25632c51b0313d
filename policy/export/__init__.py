"""A policy as a file that runs without swingup: C, or ONNX."""
