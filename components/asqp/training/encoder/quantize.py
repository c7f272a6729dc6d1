"""From a transformer in torch to an int8 ONNX graph for one window of wordpieces."""

import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_model
from torch import nn

_LEVELS = 64  # On each side of zero: eight-bit weights overflow on x86 CPUs without VNNI.


class _OneWindow(nn.Module):
    """A single window has no padding to mask."""

    def __init__(self, transformer: Any) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(self, input_ids: torch.Tensor) -> Any:
        return self.transformer(input_ids).last_hidden_state


class _Int8Embedding(nn.Module):
    """Word embeddings with a scale for each row, made small before they are traced."""

    def __init__(self, weight: torch.Tensor) -> None:
        super().__init__()
        self.scales = nn.Buffer(torch.linalg.vector_norm(weight, np.inf, 1, True) / 127 + 1e-12)
        self.rows = nn.Buffer(weight.div_(self.scales).round_().to(torch.int8))

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.rows[ids].float() * self.scales[ids]


class _Smoothed(nn.Module):
    """A linear layer whose few huge inputs are scaled down, and their weights up (SmoothQuant).

    Unsmoothed, those inputs use up the 256 levels, which costs XLM-R several points of F1.
    """

    def __init__(self, linear: nn.Linear, largest: torch.Tensor, mean: torch.Tensor) -> None:
        super().__init__()
        scale = largest.clamp(min=0.3).sqrt()
        weight = linear.weight * scale
        # Round as the quantizer will, and move the mean error of that into the bias.
        step = weight.abs().amax(1, keepdim=True) / _LEVELS + 1e-12
        linear.weight.copy_((weight / step).round() * step)
        if linear.bias is not None:
            linear.bias.add_((weight - linear.weight) @ (mean / scale))
        self.linear, self.inverse = linear, nn.Buffer(1 / scale)

    def forward(self, inputs: torch.Tensor) -> Any:
        return self.linear(inputs * self.inverse)


class _AttentionOperator(torch.autograd.Function):
    """Is traced as ONNX Runtime's fused attention, which its optimizer fails to recognise."""

    @staticmethod
    def forward(context: Any, query: Any, key: Any, value: Any, heads: int) -> Any:
        return query.clone()  # Tracing needs only the shape.

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int) -> Any:
        node = graph.op("com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=heads)
        return node.setType(query.type())


class _FusedAttention(nn.Module):
    def __init__(self, attention: Any) -> None:
        super().__init__()
        self.projections = nn.ModuleList([attention.query, attention.key, attention.value])
        self.heads = attention.num_attention_heads

    def forward(self, hidden_states: torch.Tensor, *_: Any, **__: Any) -> Any:
        projected = [projection(hidden_states) for projection in self.projections]
        return _AttentionOperator.apply(*projected, self.heads), None


def _smooth(transformer: Any, windows: list[np.ndarray]) -> None:
    seen: dict[str, list[tuple[torch.Tensor, torch.Tensor]]] = {}

    def watch(name: str, layer: nn.Module) -> Any:
        def record(_: Any, inputs: tuple[torch.Tensor]) -> None:
            rows = inputs[0].flatten(0, -2)
            seen.setdefault(name, []).append((rows.abs().amax(0), rows.mean(0)))

        return layer.register_forward_pre_hook(record)

    hooks = [watch(name, m) for name, m in transformer.named_modules() if type(m) is nn.Linear]
    for ids in windows:
        transformer(torch.from_numpy(ids)[None])
    for hook in hooks:
        hook.remove()
    for name, statistics in seen.items():
        largest, means = map(torch.stack, zip(*statistics, strict=True))
        layer = _Smoothed(transformer.get_submodule(name), largest.amax(0), means.mean(0))
        transformer.set_submodule(name, layer)


@torch.no_grad()
def to_onnx(transformer: Any, windows: list[np.ndarray], blockwise: bool) -> bytes:
    """The graph, calibrated on `windows`. The transformer is of no further use afterwards.

    `blockwise` gives each 128 weights and inputs their own scale: it is closer, and slower.
    """
    config = transformer.cpu().eval().config
    transformer.set_attn_implementation("eager")
    if not blockwise:
        _smooth(transformer, windows)
    transformer.set_input_embeddings(_Int8Embedding(transformer.get_input_embeddings().weight))
    if config.model_type in ("bert", "roberta", "xlm-roberta"):
        for layer in transformer.encoder.layer:
            layer.attention.self = _FusedAttention(layer.attention.self)

    logging.disable(logging.WARNING)  # The quantizers' advice is for other models.
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        path = Path(folder, "encoder.onnx")
        torch.onnx.export(
            _OneWindow(transformer).eval(),
            (torch.from_numpy(windows[0])[None],),
            str(path),
            input_names=["input_ids"],
            output_names=["vectors"],
            dynamic_axes={"input_ids": {1: "length"}, "vectors": {1: "length"}},
            opset_version=17,
            dynamo=False,
        )
        heads, width = config.num_attention_heads, config.hidden_size
        fusions = FusionOptions("bert")
        fusions.enable_skip_layer_norm = False  # It is slower than the two that it replaces.
        fused = optimize_model(str(path), "bert", heads, width, fusions, opt_level=0).model
        if all(opset.domain != "com.microsoft" for opset in fused.opset_import):
            fused.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))
        if blockwise:
            blocks = MatMulNBitsQuantizer(fused, bits=8, is_symmetric=True, accuracy_level=4)
            blocks.process()
            return bytes(blocks.model.model.SerializeToString())
        quantize_dynamic(
            fused,
            path,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
        return path.read_bytes()
