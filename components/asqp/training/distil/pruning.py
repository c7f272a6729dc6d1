"""Cut a BERT down to fewer layers, heads, dimensions and feed-forward units, by importance."""

import copy
from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import Any

import srsly
import torch
from transformers import AutoModel, AutoTokenizer

from asqp.errors import InputError
from asqp.models.wordpieces import Splitter

_TEXTS = 200  # That importance is measured on.


def _activations(model: Any, splitter: Splitter, texts: list[Any]) -> dict[str, torch.Tensor]:
    """The input of each linear layer, a row for each wordpiece."""
    seen = defaultdict(list)
    hooks = [
        layer.register_forward_pre_hook(lambda _, x, name=name: seen[name].append(x[0][0]))
        for name, layer in model.encoder.layer.named_modules()
        if isinstance(layer, torch.nn.Linear)
    ]
    for text in texts:
        model(torch.from_numpy(splitter.split(text["words"], text["box"]).ids[0])[None])
    for hook in hooks:
        hook.remove()
    return {name: torch.cat(rows) for name, rows in seen.items()}


def _best(importance: torch.Tensor, count: int) -> torch.Tensor:
    return importance.topk(count).indices.sort().values


@torch.no_grad()
def prune(
    name: str, pool: Path, output: Path, layers: int = 4, width: int = 384, units: int = 512
) -> None:
    """Save the first --layers of encoder NAME, with its --width most important dimensions, as many
    heads as fill them, and its --units most important feed-forward units in each layer.

    A part's importance is how much its output varies on the texts of POOL.
    """
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    config = copy.deepcopy(model.config)
    size = config.hidden_size // config.num_attention_heads
    if width % size or width > config.hidden_size or units > config.intermediate_size:
        raise InputError(f"The shape must be within that of '{name}', in whole heads of {size}.")
    model.encoder.layer = model.encoder.layer[:layers]
    texts = srsly.read_gzip_json(pool)["texts"]
    sample = list(islice(texts, 0, None, max(len(texts) // _TEXTS, 1)))
    inputs = _activations(model, Splitter(tokenizer.backend_tokenizer.to_str(), 128), sample)
    residual = sum(x.std(0) / x.std(0).mean() for key, x in inputs.items() if key.endswith("query"))
    dims = _best(torch.as_tensor(residual), width)

    def cut(linear: Any, rows: torch.Tensor, columns: torch.Tensor, seen: torch.Tensor) -> None:
        """The mean effect of the inputs that go stays, in the bias."""
        lost = seen.mean(0).index_fill(0, columns, 0)
        linear.bias.data = (linear.bias + linear.weight @ lost)[rows]
        linear.weight.data = linear.weight[rows][:, columns]

    for number, layer in enumerate(model.encoder.layer):
        parts = {key: (part, inputs.get(f"{number}.{key}")) for key, part in layer.named_modules()}
        mixing, effect = (
            x.std(0) * linear.weight[dims].norm(dim=0)  # type: ignore[union-attr]
            for linear, x in (parts["attention.output.dense"], parts["output.dense"])
        )
        heads = _best(mixing.view(-1, size).norm(dim=1), width // size)
        inner, kept = (heads[:, None] * size + torch.arange(size)).flatten(), _best(effect, units)
        shapes = {f"attention.self.{key}": (inner, dims) for key in ("query", "key", "value")}
        shapes |= {"attention.output.dense": (dims, inner), "intermediate.dense": (kept, dims)}
        for key, (rows, columns) in (shapes | {"output.dense": (dims, kept)}).items():
            linear, seen = parts[key]
            cut(linear, rows, columns, seen)  # type: ignore[arg-type]
    weights = {
        key: value[..., dims] if "LayerNorm" in key or key.startswith("embeddings") else value
        for key, value in model.state_dict().items()
        if not key.startswith("pooler")
    }
    config.update({"num_hidden_layers": len(model.encoder.layer), "intermediate_size": units})
    config.update({"hidden_size": width, "num_attention_heads": width // size})
    small = AutoModel.from_config(config)
    small.load_state_dict(weights, strict=False)  # Nothing reads the pooler.
    small.save_pretrained(output)
    tokenizer.save_pretrained(output)
