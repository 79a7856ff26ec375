"""Rebuilds a published Moonshine model as the three ONNX graphs that the second pass runs.

The published decoder follows one sentence at a time. Ours reads any set of nodes of a tree of sentences in one call,
each attending to its own ancestors, so candidates share their beginnings and the encoder's keys.
"""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx.parser
from onnx import numpy_helper

from audition.quantising import parsed, quantised
from audition.units import Floats

_PUBLISHED_NAMES = {"dense": "o_proj", "up_proj": "fc1", "down_proj": "fc2"}

# In the templates, @ stands for a layer's number.
_MEMORY_LAYER = """
keys@ = MatMul(states, layers_@_encoder_attn_k_proj)  split_keys@ = Reshape(keys@, heads)
memory_keys@ = Transpose<perm = [1, 2, 0]>(split_keys@)
values@ = MatMul(states, layers_@_encoder_attn_v_proj)  split_values@ = Reshape(values@, heads)
memory_values@ = Transpose<perm = [1, 0, 2]>(split_values@)
"""
_DECODER_ENTRY = """
embedded = Gather(embedding, tokens)  x0 = Cast<to = 1>(embedded)
cos = Gather(cosines, positions)  sin = Gather(sines, positions)
"""
_DECODER_LAYER = """
a@ = LayerNormalization(x@, layers_@_input_layernorm_weight)
q@ = MatMul(a@, layers_@_self_attn_q_proj)  k@ = MatMul(a@, layers_@_self_attn_k_proj)
v@ = MatMul(a@, layers_@_self_attn_v_proj)
qh@ = Reshape(q@, heads)  qs@ = MatMul(qh@, swap)  qa@ = Mul(qh@, cos)  qb@ = Mul(qs@, sin)  qr@ = Add(qa@, qb@)
kh@ = Reshape(k@, heads)  ks@ = MatMul(kh@, swap)  ka@ = Mul(kh@, cos)  kb@ = Mul(ks@, sin)  kr@ = Add(ka@, kb@)
vh@ = Reshape(v@, heads)
qt@ = Transpose<perm = [1, 0, 2]>(qr@)  kt@ = Transpose<perm = [1, 2, 0]>(kr@)  vt@ = Transpose<perm = [1, 0, 2]>(vh@)
keys@ = Concat<axis = 2>(past_keys@, kt@)  values@ = Concat<axis = 1>(past_values@, vt@)
fit@ = MatMul(qt@, keys@)  scaled@ = Mul(fit@, scale)  masked@ = Add(scaled@, mask)  weights@ = Softmax(masked@)
mixed@ = MatMul(weights@, values@)  turned@ = Transpose<perm = [1, 0, 2]>(mixed@)  joined@ = Reshape(turned@, flat)
own@ = MatMul(joined@, layers_@_self_attn_o_proj)  y@ = Add(x@, own@)
b@ = LayerNormalization(y@, layers_@_post_attention_layernorm_weight)
cq@ = MatMul(b@, layers_@_encoder_attn_q_proj)  cs@ = Mul(cq@, scale)  ch@ = Reshape(cs@, heads)
ct@ = Transpose<perm = [1, 0, 2]>(ch@)  cfit@ = MatMul(ct@, memory_keys@)  cweights@ = Softmax(cfit@)
cmixed@ = MatMul(cweights@, memory_values@)  cturned@ = Transpose<perm = [1, 0, 2]>(cmixed@)
cjoined@ = Reshape(cturned@, flat)  heard@ = MatMul(cjoined@, layers_@_encoder_attn_o_proj)  z@ = Add(y@, heard@)
c@ = LayerNormalization(z@, layers_@_final_layernorm_weight)
up@ = MatMul(c@, layers_@_mlp_fc1)  wide@ = Add(up@, layers_@_mlp_fc1_bias)  body@, gate@ = Split<axis = 1>(wide@)
open@ = Sigmoid(gate@)  silu@ = Mul(gate@, open@)  gated@ = Mul(body@, silu@)
down@ = MatMul(gated@, layers_@_mlp_fc2)  change@ = Add(down@, layers_@_mlp_fc2_bias)  xNEXT = Add(z@, change@)
"""
_DECODER_EXIT = """
last = LayerNormalization(x@, norm_weight)  logits = MatMul(last, projection)  log_probabilities = LogSoftmax(logits)
"""
_CONVOLUTION = """
zero@ = Constant<value_int = 0>()  two@ = Constant<value_int = 2>()  last@ = Constant<value_int = {last}>()
stride@ = Constant<value_int = {stride}>()  taps@ = Constant<value_ints = {taps}>()
column@ = Constant<value_ints = [-1, 1]>()  flat@ = Constant<value_ints = [0, 0, -1]>()
shape@ = Shape(SIGNAL)  length@ = Gather(shape@, two@)  end@ = Sub(length@, last@)
starts@ = Range(zero@, end@, stride@)  rows@ = Reshape(starts@, column@)  places@ = Add(rows@, taps@)
frames@ = Transpose<perm = [0, 2, 1]>(SIGNAL)  windows@ = Gather<axis = 1>(frames@, places@)
spliced@ = Reshape(windows@, flat@)  product@ = MatMul(spliced@, KERNEL)  sum@ = Add(product@, BIAS)
RESULT = Transpose<perm = [0, 2, 1]>(sum@)
"""


def build(config_file: Path, encoder_file: Path, decoder_file: Path, folder: Path) -> None:
    """Write encoder.onnx, memory.onnx and decoder.onnx."""
    config = json.loads(config_file.read_bytes())
    layers = range(config["decoder_num_hidden_layers"])
    weights = _weights(onnx.load(decoder_file))
    weights |= _constants(config, weights["embed_tokens_weight"])

    def each(template: str, separator: str = "") -> str:
        return separator.join(template.replace("@", str(n)).replace("NEXT", str(n + 1)) for n in layers)

    memories = each("float[h, d, t] memory_keys@, float[h, t, d] memory_values@", ", ")
    pasts = each("float[h, d, p] past_keys@, float[h, p, d] past_values@", ", ")
    presents = each("float[h, d, a] keys@, float[h, a, d] values@", ", ")
    memory = f"memory (float[t, w] states) => ({memories}) {{{each(_MEMORY_LAYER)}}}"
    decoder = (
        f"decoder (int64[n] tokens, int64[n] positions, float[n, a] mask, {memories}, {pasts})"
        f" => (float[n, v] log_probabilities, {presents})"
        f" {{{_DECODER_ENTRY}{each(_DECODER_LAYER)}{_DECODER_EXIT.replace('@', str(len(layers)))}}}"
    )
    onnx.save(quantised(_convolutions_as_products(onnx.load(encoder_file))), folder / "encoder.onnx")
    for text in (memory, decoder):
        model = parsed(text, weights)
        onnx.save(quantised(model), folder / f"{model.graph.name}.onnx")


def _weights(published: onnx.ModelProto) -> dict[str, Any]:
    """By their place in the model, which the export keeps in the names of tensors or of the nodes that use them."""
    graphs = [published.graph, *(branch.g for branch in published.graph.node[-1].attribute)]
    tensors = {tensor.name: tensor for graph in graphs for tensor in graph.initializer}
    places = {name: name for name in tensors if name.startswith("model.decoder.")}
    for graph in graphs:
        places |= {n.name: n.input[1] for n in graph.node if n.op_type == "MatMul" and n.input[1] in tensors}
    weights = {}
    for place, name in places.items():
        parts = re.split("[./]", re.sub(r"^/?model.decoder.|_merged_\d+$|/MatMul$", "", place))
        weights["_".join(_PUBLISHED_NAMES.get(part, part) for part in parts)] = numpy_helper.to_array(tensors[name])
    return weights


def _constants(config: dict[str, Any], embedding: Floats) -> dict[str, Any]:
    heads = config["decoder_num_attention_heads"]
    size = config["hidden_size"] // heads
    # Rotary positions turn neighbouring pairs among each head's first dimensions.
    rotated = int(size * config["partial_rotary_factor"])
    speeds = np.zeros(size)
    speeds[:rotated] = config["rope_theta"] ** -(np.arange(0, rotated, 2) / rotated).repeat(2)
    angles = np.arange(512)[:, None, None] * speeds
    return {
        "embedding": embedding.astype(np.float16),
        "projection": embedding.T,
        "cosines": np.cos(angles).astype(np.float32),
        "sines": np.sin(angles).astype(np.float32),
        "swap": np.kron(np.eye(size // 2), [[0, 1], [-1, 0]]).astype(np.float32),
        "scale": np.array(size**-0.5, np.float32),
        "heads": np.array([0, heads, size]),
        "flat": np.array([0, -1]),
    }


def _convolutions_as_products(encoder: onnx.ModelProto) -> onnx.ModelProto:
    """ONNX Runtime has no quick 8-bit convolution. The first layer reads raw samples, and stays as it is."""
    graph = encoder.graph
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    for place, node in reversed([(i, node) for i, node in enumerate(graph.node) if node.op_type == "Conv"][1:]):
        signal, kernel, bias = node.input
        weights = numpy_helper.to_array(tensors[kernel])  # (output, input, tap)
        tensors[kernel].CopyFrom(numpy_helper.from_array(weights.T.reshape(-1, len(weights)), kernel))
        [[stride]] = [attribute.ints for attribute in node.attribute if attribute.name == "strides"]
        taps = list(range(weights.shape[2]))
        text = _CONVOLUTION.format(taps=taps, last=taps[-1], stride=stride).replace("@", f"_{place}")
        steps = onnx.parser.parse_graph(f"convolution () => () {{{text}}}").node
        outside = {"SIGNAL": signal, "KERNEL": kernel, "BIAS": bias, "RESULT": node.output[0]}
        del graph.node[place]
        for step in reversed(steps):
            for names in (step.input, step.output):
                names[:] = [outside.get(name, name) for name in names]
            graph.node.insert(place, step)
    return encoder
