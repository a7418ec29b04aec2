"""Vectors of statements from a transformer. Needs the `neural` extra."""

from collections.abc import Sequence
from typing import Any

import torch

from leadscrawl.keywords.sentiment.statements import Statement

MAX_TOKENS = 192  # holds all but the longest sentences, and a target with its reach before it


def encode(tokenizer: Any, network: Any, statements: Sequence[Statement]) -> Any:
    """For each statement, the mean of its target's token vectors, then that of all tokens."""
    trimmed = [statement.trimmed() for statement in statements]
    batch = tokenizer(
        [statement.text for statement in trimmed],
        padding=True,
        truncation=True,
        max_length=MAX_TOKENS,
        return_offsets_mapping=True,
        return_tensors="pt",
    )
    offsets, present = batch["offset_mapping"], batch["attention_mask"]
    spans = torch.tensor([statement.target or (0, 0) for statement in trimmed])
    target = ((offsets[..., 0] < spans[:, 1:]) & (offsets[..., 1] > spans[:, :1])).long()
    inputs = {"input_ids": batch["input_ids"], "attention_mask": present}
    if getattr(network.config, "type_vocab_size", 0) > 1:
        inputs["token_type_ids"] = target  # so that every layer knows what is asked about
    states = network(**inputs).last_hidden_state.float()
    target = torch.where(target.any(dim=1, keepdim=True), target, present)
    return torch.cat([_mean(states, target), _mean(states, present)], dim=1)


def _mean(states: Any, mask: Any) -> Any:
    return (states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True).clamp(min=1)
