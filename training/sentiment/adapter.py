"""Low-rank adaptation (Hu et al. 2021) of the multilingual encoder, with a linear head."""

import random
import sys
import time

import torch
from transformers import AutoModel, AutoTokenizer

from leadscrawl.keywords.sentiment.encoder import encode
from leadscrawl.keywords.sentiment.neural import BRANDS, add_updates, fingerprint
from leadscrawl.keywords.sentiment.statements import POLARITIES, Judgement

RANK = 8
BATCH = 16
ADAPTED = ("query", "value", "dense")  # the last names of the linear layers that get an update
LOWER_LAYERS = 4
SMOOTHING = 0.05  # such labels are noisy, and a score of 1 would overstate them


class Adapted(torch.nn.Module):
    """With the `earlier` arrays of the stage on news, it is the stage on brands.

    That one adapts only the upper layers, which saves a fifth of the time.
    """

    def __init__(self, encoder, earlier=None):
        super().__init__()
        torch.manual_seed(0)
        self.tokenizer = AutoTokenizer.from_pretrained(encoder)
        network = AutoModel.from_pretrained(encoder, add_pooling_layer=False)
        self.earlier = earlier or {}
        if earlier:
            add_updates(network, earlier, news_only=True)
        self.frozen = (network.eval().requires_grad_(False),)  # a tuple keeps it out of checkpoints
        width = network.config.hidden_size
        self.head = torch.nn.Linear(2 * width, len(POLARITIES))
        if earlier:
            self.head.weight.data = torch.tensor(earlier["head"].T).float().contiguous()
            self.head.bias.data = torch.tensor(earlier["head_bias"]).float()
        self.updates = torch.nn.ModuleList()
        self.names = []
        for name, layer in network.named_modules():
            if name.endswith(ADAPTED) and not (earlier and int(name.split(".")[2]) < LOWER_LAYERS):
                self._adapt(name, layer)
        if not earlier:
            self.marker = torch.nn.Embedding(2, width)  # added to the token types: target or not
            torch.nn.init.zeros_(self.marker.weight)
            network.embeddings.token_type_embeddings.register_forward_hook(
                lambda _, given, result: result + self.marker(given[0])
            )

    def _adapt(self, name, layer):
        update = torch.nn.Sequential(
            torch.nn.Linear(layer.in_features, RANK, bias=False),
            torch.nn.Linear(RANK, layer.out_features, bias=False),
        )
        torch.nn.init.zeros_(update[1].weight)
        layer.register_forward_hook(lambda _, given, result: result + update(given[0]))
        self.updates.append(update)
        self.names.append(name)

    def forward(self, statements):
        vectors = encode(self.tokenizer, self.frozen[0], statements)
        return self.head(torch.nn.functional.dropout(vectors, 0.1, self.training))

    def fit(self, examples, start_rate, end_rate, seed):
        """One pass, with the rate falling in a line after a short warm-up."""
        self.train()
        batches = self._batches(examples, random.Random(seed))
        optimiser = torch.optim.AdamW(self.parameters(), weight_decay=0.05, fused=True)
        for step, batch in enumerate(batches):
            rate = start_rate + (end_rate - start_rate) * step / len(batches)
            optimiser.param_groups[0]["lr"] = rate * min(1, (step + 1) / 20)
            labels = torch.tensor([POLARITIES.index(example.label) for example in batch])
            logits = self([example.statement for example in batch])
            loss = torch.nn.functional.cross_entropy(logits, labels, label_smoothing=SMOOTHING)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimiser.step()
            if step % 50 == 0:
                print(f"{step}/{len(batches)}, {time.process_time():.0f} s", file=sys.stderr)

    def _batches(self, examples, chance):
        """Of like lengths, since padding would double the work."""
        tokens = self.tokenizer([example.statement.text for example in examples])["input_ids"]
        order = sorted(range(len(examples)), key=lambda i: len(tokens[i]) + chance.uniform(0, 4))
        batches = [[examples[i] for i in order[s : s + BATCH]] for s in range(0, len(order), BATCH)]
        chance.shuffle(batches)
        return batches

    @torch.no_grad()
    def judge(self, statements):
        self.eval()
        return [
            Judgement.of(row)
            for start in range(0, len(statements), BATCH)
            for row in self(statements[start : start + BATCH]).softmax(dim=1).tolist()
        ]

    def arrays(self):
        """The updates by the name of the weight that they are added to, each as two factors."""
        factors, stage = {}, BRANDS if self.earlier else ""
        if not self.earlier:
            factors["embeddings.token_type_embeddings"] = (torch.eye(2), self.marker.weight)
        for name, (down, up) in zip(self.names, self.updates, strict=True):
            factors[name] = (up.weight, down.weight)
        arrays = {"head": self.head.weight.T, "head_bias": self.head.bias}
        for name, (up, down) in factors.items():
            arrays |= {f"{stage}{name}.weight.up": up, f"{stage}{name}.weight.down": down}
        arrays = {name: array.detach().half().numpy() for name, array in arrays.items()}
        return self.earlier | arrays | {"fingerprint": fingerprint(self.frozen[0])}
