"""The trainable encoder: a spacy-transformers model that reads norms and trains fast on a CPU."""

import ctypes
import os
import platform
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import registry
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import Model, Optimizer, torch2xp, xp2torch
from torch.nn.utils.rnn import pad_sequence
from transformers.utils import logging as hf_logging

from asqp.errors import InputError
from asqp.models.tagger import split_by_doc
from asqp.models.wordpieces import Splitter

_WINDOWS_AT_ONCE = 16  # Bounds the memory of prediction.

hf_logging.set_verbosity_error()  # Not the list of unused heads, at each load.
hf_logging.disable_progress_bar()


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
        self._model = self.transformer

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
        weights = [p for p in self.transformer.parameters() if p.requires_grad]
        return torch.optim.AdamW(weights, weight_decay=0.01, fused=True)

    def trained_weights(self) -> list[torch.Tensor]:
        return [weight.data for weight in self.adamw.param_groups[0]["params"]]

    def run(self, windows: list[np.ndarray], is_train: bool) -> list[torch.Tensor]:
        """The last layer's vectors for each window, without padding."""
        lengths = torch.tensor([len(ids) for ids in windows])
        padding = self.transformer.config.pad_token_id or 0
        ids = pad_sequence([torch.from_numpy(w) for w in windows], True, padding)
        mask = torch.arange(ids.shape[1]) < lengths[:, None]
        fast = is_train and self.settings["bfloat16"] and has_bfloat16(self.device)
        self.transformer.train(is_train)
        with (
            torch.set_grad_enabled(is_train),
            torch.autocast(self.device.type, torch.bfloat16, enabled=fast),
        ):
            output = self.transformer(ids.to(self.device), attention_mask=mask.to(self.device))
        rows = output.last_hidden_state.float().unbind()
        return [row[: len(ids)] for row, ids in zip(rows, windows, strict=True)]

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
) -> Model:
    """Docs to the vector of each token's first wordpiece.

    name: A Hugging Face name, or a folder.
    window: The most wordpieces read at once. Longer texts are read in overlapping windows.
    rate_factor: The encoder's learning rate as a fraction of the optimizer's.
    bfloat16: Train in bfloat16 where the hardware has it. Prediction is always float32.
    """
    shim = TransformerShim(
        name=name,
        window=window,
        rate_factor=rate_factor,
        dropout=dropout,
        train_embeddings=train_embeddings,
        bfloat16=bfloat16,
    )
    return Model("asqp_transformer", _forward, init=_init, shims=[shim], dims={"nO": None})


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    shim: Any = model.shims[0]
    if shim.transformer is None:
        shim.load_pretrained(shim.settings["name"])
    model.set_dim("nO", shim.transformer.config.hidden_size)


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    shim: Any = model.shims[0]
    split = [shim.splitter(doc) for doc in docs]
    windows = [ids for doc in split for ids in doc.ids]
    if is_train:
        shim.adamw  # noqa: B018  (The first use freezes what is not trained.)
        outputs = shim.run(windows, True)
    else:
        order = sorted(range(len(windows)), key=lambda i: len(windows[i]))
        outputs = [None] * len(windows)
        for first in range(0, len(order), _WINDOWS_AT_ONCE):
            group = order[first : first + _WINDOWS_AT_ONCE]
            for i, output in zip(group, shim.run([windows[i] for i in group], False), strict=True):
                outputs[i] = output
    firsts = np.cumsum([0, *(sum(map(len, doc.ids)) for doc in split)])
    rows = np.concatenate([doc.rows + first for doc, first in zip(split, firsts, strict=False)])
    vectors = torch.cat(outputs)[torch.from_numpy(rows)]

    def backprop(d_vectors: list[Any]) -> list[Doc]:
        vectors.backward(xp2torch(model.ops.xp.concatenate(d_vectors), device=vectors.device))
        return docs

    return split_by_doc(torch2xp(vectors.detach(), ops=model.ops), docs), backprop
