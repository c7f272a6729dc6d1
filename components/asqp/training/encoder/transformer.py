"""The trainable encoder: a spacy-transformers model that reads norms and trains fast on a CPU."""

import ctypes
import os
import platform
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import minibatch, registry
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import Model, Optimizer, torch2xp, xp2torch
from transformers.utils import logging as hf_logging

from asqp.errors import InputError
from asqp.models.tagger import split_by_doc
from asqp.models.wordpieces import Splitter, Windows

_TEXTS_AT_ONCE, _PIECES_AT_ONCE = 16, 32_768  # These bound the memory of prediction.

hf_logging.set_verbosity_error()  # Not the list of unused heads, at each load.
hf_logging.disable_progress_bar()
torch.backends.cuda.enable_cudnn_sdp(False)  # It plans anew for each shape of batch.


class Packed(NamedTuple):
    """The windows of several texts as one array, and each token's place in it, row after row."""

    ids: np.ndarray
    lengths: np.ndarray
    rows: np.ndarray


def pack(texts: list[Windows]) -> Packed:
    windows = [ids for text in texts for ids in text.ids]
    lengths = np.array(list(map(len, windows)))
    inside = np.arange(lengths.max()) < lengths[:, None]
    ids = np.zeros(inside.shape, np.int64)
    ids[inside] = np.concatenate(windows)
    firsts = np.cumsum([0, *(len(text.ids) * len(text.ids[0]) for text in texts)])
    rows = np.concatenate([text.rows + first for text, first in zip(texts, firsts, strict=False)])
    return Packed(ids, lengths, np.flatnonzero(inside)[rows])


def has_bfloat16(device: torch.device) -> bool:
    """Whether bfloat16 is in the hardware. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _tune_memory() -> None:
    # oneDNN keeps kernels for a thousand shapes, and nearly every batch has a new one.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "64")
    # Stop glibc from unmapping each step's tensors: faulting them in again costs a sixth.
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(trim_threshold, 2**30)
        ctypes.CDLL(None).mallopt(mmap_threshold, 2**25)


class TransformerShim(HFShim):
    """spacy-transformers' storage of a model, with torch's fused AdamW in place of thinc's Adam."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(HFObjects(None, None, None))
        self.settings = settings

    @property
    def transformer(self) -> Any:
        return self._hfmodel.transformer

    def save_pretrained(self, folder: Path) -> None:
        self.transformer.save_pretrained(folder)
        self._hfmodel.tokenizer.save_pretrained(folder)

    def load_pretrained(self, name: str | Path) -> None:
        try:
            self._hfmodel = huggingface_from_pretrained(name, {}, {})
        except OSError as error:
            raise InputError(
                f"The encoder '{name}' could not be loaded. Set the project variable 'encoder' to "
                f"a Hugging Face name or a folder. Cause: {str(error).splitlines()[0]}"
            ) from error
        self._model = self.transformer.float()  # A checkpoint may be stored in half precision.

    @cached_property
    def splitter(self) -> Splitter:
        # Old checkpoints' tokenizers state no limit, and RoBERTa reserves two positions.
        positions = self.transformer.config.max_position_embeddings - 2
        tokenizer = self._hfmodel.tokenizer.backend_tokenizer.to_str()
        return Splitter(tokenizer, min(self.settings["window"], positions))

    @cached_property
    def adamw(self) -> torch.optim.AdamW:
        """Set the model up for training, and make its optimizer."""
        _tune_memory()
        for name, module in self.transformer.named_modules():
            if isinstance(module, torch.nn.Dropout):
                on_scores = name.endswith("self.dropout")  # The slowest, and of no use here.
                module.p = 0.0 if on_scores else self.settings["dropout"]
        if self.device.type == "cpu":
            self.transformer.set_attn_implementation("eager")  # Its backward pass is faster.
        self.transformer.get_input_embeddings().requires_grad_(self.settings["train_embeddings"])
        if frozen := self.settings["frozen_layers"]:
            self.transformer.embeddings.requires_grad_(False)
            self.transformer.encoder.layer[:frozen].requires_grad_(False)
        weights = [p for p in self.transformer.parameters() if p.requires_grad]
        return torch.optim.AdamW(weights, weight_decay=0.01, fused=True)

    def trained_weights(self) -> list[torch.Tensor]:
        return [weight.data for weight in self.adamw.param_groups[0]["params"]]

    def run(self, packed: Packed, is_train: bool) -> torch.Tensor:
        """The last layer's vector for each token of the texts."""
        if is_train:
            self.adamw  # noqa: B018  (The first use freezes what is not trained.)
        ids, lengths, rows = (torch.from_numpy(array).to(self.device) for array in packed)
        mask = torch.arange(ids.shape[1], device=self.device) < lengths[:, None]
        ids = ids.where(mask, self.transformer.config.pad_token_id or 0)
        fast = is_train and self.settings["bfloat16"] and has_bfloat16(self.device)
        size = len(ids) if is_train else max(_PIECES_AT_ONCE // ids.shape[1], 1)
        if self.transformer.training != is_train:
            self.transformer.train(is_train)
        with (
            torch.set_grad_enabled(is_train),
            torch.autocast(self.device.type, torch.bfloat16, enabled=fast),
        ):
            outputs = [
                self.transformer(part, attention_mask=seen).last_hidden_state.flatten(0, 1)
                for part, seen in zip(ids.split(size), mask.split(size), strict=True)
            ]
        return (torch.cat(outputs) if outputs[1:] else outputs[0]).index_select(0, rows).float()

    def finish_update(self, optimizer: Optimizer) -> None:
        (group,) = self.adamw.param_groups
        group["lr"] = optimizer.learn_rate * self.settings["rate_factor"]
        torch.nn.utils.clip_grad_norm_(group["params"], 1.0, foreach=True)
        self.adamw.step()
        self.adamw.zero_grad()


@registry.architectures("asqp.TransformerEncoder.v1")
def build_transformer_encoder(
    name: str,
    window: int = 256,
    rate_factor: float = 0.03,
    dropout: float = 0.1,
    train_embeddings: bool = False,
    bfloat16: bool = True,
    frozen_layers: int = 0,
) -> Model:
    """Docs to the vector of each token's first wordpiece.

    name: A Hugging Face name, or a folder.
    window: The most wordpieces read at once. Longer texts are read in overlapping windows.
    rate_factor: The encoder's learning rate as a fraction of the optimizer's.
    bfloat16: Train in bfloat16 where the hardware has it. Prediction is always float32.
    frozen_layers: The lowest layers, which stay as they are. That makes a step cheaper.
    """
    shim = TransformerShim(
        name=name,
        window=window,
        rate_factor=rate_factor,
        dropout=dropout,
        train_embeddings=train_embeddings,
        bfloat16=bfloat16,
        frozen_layers=frozen_layers,
    )
    return Model("asqp_transformer", _forward, init=_init, shims=[shim], dims={"nO": None})


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    shim: Any = model.shims[0]
    if shim.transformer is None:
        shim.load_pretrained(shim.settings["name"])
    model.set_dim("nO", shim.transformer.config.hidden_size)


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    shim: Any = model.shims[0]
    split = list(map(shim.splitter, docs))
    if not is_train:  # Texts of like length go together, for less padding.
        order = sorted(range(len(docs)), key=lambda i: len(split[i].ids[0]))
        found: dict[int, Any] = {}
        for group in minibatch(order, _TEXTS_AT_ONCE):
            rows = torch2xp(shim.run(pack([split[i] for i in group]), False), ops=model.ops)
            found.update(zip(group, split_by_doc(rows, [docs[i] for i in group]), strict=True))
        return [found[i] for i in range(len(docs))], lambda _: docs
    vectors = shim.run(pack(split), True)

    def backprop(d_vectors: list[Any]) -> list[Doc]:
        vectors.backward(xp2torch(model.ops.xp.concatenate(d_vectors), device=vectors.device))
        return docs

    return split_by_doc(torch2xp(vectors.detach(), ops=model.ops), docs), backprop
