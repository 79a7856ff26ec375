"""The second pass: a pretrained recogniser on ONNX Runtime."""
