"""Rewrites an ONNX graph's matrix products for 8-bit integers, which are several times faster."""

import numpy as np
import onnx
import onnx.parser
from onnx import helper, numpy_helper

from audition.units import Floats

_HEADER = '<ir_version: 8, opset_import: ["" : 17]>\n'
_FEWEST_INPUTS = 128  # a smaller matrix gains nothing


def parsed(graph: str, weights: dict[str, Floats]) -> onnx.ModelProto:
    """From ONNX's text form, with those of the weights that it names."""
    model = onnx.parser.parse_model(_HEADER + graph)
    used = {name for node in model.graph.node for name in node.input}
    model.graph.initializer.extend(numpy_helper.from_array(weights[n], n) for n in sorted(used & weights.keys()))
    return model


def quantised(model: onnx.ModelProto) -> onnx.ModelProto:
    """Each row and each column has its own scale, so a row's result does not depend on the other rows."""
    graph = model.graph
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    constants = {"one_step": np.float32(1 / 127), "middle": np.uint8(128), "tiny": np.float32(1e-12)}
    nodes: list[onnx.NodeProto] = []
    rounded: set[str] = set()
    for node in graph.node:
        tensor = tensors.get(node.input[1]) if node.op_type == "MatMul" else None
        if tensor is None or len(tensor.dims) != 2 or tensor.dims[0] < _FEWEST_INPUTS:
            nodes.append(node)
            continue
        (x, name), [y], matrix = node.input, node.output, numpy_helper.to_array(tensor)
        scales = np.abs(matrix).max(0).clip(1e-12) / np.float32(127)
        tensor.CopyFrom(numpy_helper.from_array(np.round(matrix / scales).astype(np.int8), name))
        constants[f"{name}_scales"] = scales
        if x not in rounded:
            rounded.add(x)
            nodes += _rounding(x)
        inputs = [f"{x}_rounded", name, "one_step", f"{name}_scales", "middle"]
        nodes.append(helper.make_node("MatMulIntegerToFloat", inputs, [f"{y}_unscaled"], domain="com.microsoft"))
        nodes.append(helper.make_node("Mul", [f"{y}_unscaled", f"{x}_peak"], [y]))
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, graph.initializer))
    graph.initializer.extend(numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items())
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return model


def _rounding(x: str) -> list[onnx.NodeProto]:
    return [
        helper.make_node("Abs", [x], [f"{x}_size"]),
        helper.make_node("ReduceMax", [f"{x}_size"], [f"{x}_largest"], axes=[-1]),
        helper.make_node("Add", [f"{x}_largest", "tiny"], [f"{x}_peak"]),
        helper.make_node("Div", [x, f"{x}_peak"], [f"{x}_unit"]),
        helper.make_node("QuantizeLinear", [f"{x}_unit", "one_step", "middle"], [f"{x}_rounded"]),
    ]
