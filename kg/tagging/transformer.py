"""Fine-tuning a pretrained encoder. A token's tags at all levels of nesting are one label."""

import random
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from kg.display import Progress
from kg.formats.tag_columns import chunks
from kg.problems import KgError
from kg.tagging.sentences import Chunk, Example, column, inside, is_chinese

try:
    import torch
    import transformers
except ImportError:
    raise KgError(
        'The transformer method needs PyTorch. In a clone of histkg, run: pip install ".[transformer]"'
    ) from None

FOR_CHINESE, FOR_THE_REST = "google-bert/bert-base-chinese", "FacebookAI/xlm-roberta-base"
EPOCHS = 3
_BATCH, _RATE, _MOST_PIECES, _IGNORED = 16, 5e-5, 512, -100
_NO_CODE: dict[str, Any] = {"trust_remote_code": False}


class Window(NamedTuple):
    """As much of a sentence as the model takes at once."""

    sentence: int
    pieces: list[int]
    words: dict[int, int]  # the word that each first piece begins


def _device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def _load(name: str, **options: Any) -> tuple[Any, Any]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, add_prefix_space=True, **_NO_CODE)
        model = transformers.AutoModelForTokenClassification.from_pretrained(name, **_NO_CODE, **options)
    except (OSError, ValueError) as error:
        raise KgError(
            f"The model {name} could not be loaded: {str(error).splitlines()[0]} Check its name, and the network."
        ) from None
    return tokenizer, model.to(_device())


def _windows(tokenizer: Any, model: Any, sentences: Sequence[Sequence[str]]) -> list[Window]:
    room = min(_MOST_PIECES, getattr(model.config, "max_position_embeddings", _MOST_PIECES) - 2)
    encoded = tokenizer(
        [[*words] for words in sentences],
        is_split_into_words=True,
        truncation=True,
        max_length=room,
        return_overflowing_tokens=True,
    )
    found = []
    for n, sentence in enumerate(encoded["overflow_to_sample_mapping"]):
        owners = encoded.word_ids(n)
        firsts = {
            piece: word for piece, word in enumerate(owners) if word is not None and owners[piece - 1 : piece] != [word]
        }
        found.append(Window(sentence, encoded["input_ids"][n], firsts))
    return found


def _batches(windows: Sequence[Window], chance: random.Random) -> list[list[Window]]:
    """Windows of like length go together, so that little is padding."""
    ordered = sorted(windows, key=lambda window: len(window.pieces) * chance.uniform(0.8, 1.2))
    batches = [ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH)]
    chance.shuffle(batches)
    return batches


def _inputs(tokenizer: Any, batch: Sequence[Window]) -> Any:
    return tokenizer.pad(
        {"input_ids": [window.pieces for window in batch]}, padding_side="right", return_tensors="pt"
    ).to(_device())


def train(examples: Sequence[Example], base: str | None, folder: Path, epochs: int, report: Progress) -> str:
    """Writes the model into `folder`, and returns the name of the one that it started from."""
    base = base or (
        FOR_CHINESE if is_chinese("".join(word for words, _ in examples[:200] for word in words)) else FOR_THE_REST
    )
    tags = [
        [
            "\t".join(tag for tag in stack if tag != "O")
            for stack in zip(*(column(level, len(words)) for level in levels or [[]]), strict=True)
        ]
        for words, levels in examples
    ]
    numbers = {tag: n for n, tag in enumerate(sorted({tag for sentence in tags for tag in sentence} | {""}))}
    torch.manual_seed(0)
    tokenizer, model = _load(base, id2label=dict(enumerate(numbers)), label2id=numbers, ignore_mismatched_sizes=True)
    windows, chance = _windows(tokenizer, model, [words for words, _ in examples]), random.Random(0)
    batches = [batch for _ in range(epochs) for batch in _batches(windows, chance)]
    optimizer = torch.optim.AdamW(model.parameters(), _RATE, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, len(batches) // 10, len(batches))
    model.train()
    for done, batch in enumerate(batches, 1):
        inputs = _inputs(tokenizer, batch)
        pieces = range(inputs["input_ids"].shape[1])
        labels = [
            [numbers[tags[one.sentence][one.words[n]]] if n in one.words else _IGNORED for n in pieces] for one in batch
        ]
        model(**inputs, labels=torch.tensor(labels, device=_device())).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        report(done, len(batches))
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return base


def _chunks(stacks: Sequence[str]) -> Iterator[Chunk]:
    above: list[Chunk] | None = None
    for level in zip_longest(*(stack.split("\t") for stack in stacks), fillvalue="O"):
        above = list(chunks(level)) if above is None else inside(list(chunks(level)), above)
        yield from above


class Transformer:
    def __init__(self, folder: Path) -> None:
        self._tokenizer, self._model = _load(str(folder), use_safetensors=True, local_files_only=True)

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[Chunk]]:
        tags = [[""] * len(words) for words in sentences]
        windows = _windows(self._tokenizer, self._model, sentences) if sentences else []
        with torch.inference_mode():
            for batch in _batches(windows, random.Random(0)):
                best = self._model(**_inputs(self._tokenizer, batch)).logits.argmax(-1).tolist()
                for window, numbers in zip(batch, best, strict=True):
                    for piece, word in window.words.items():
                        tags[window.sentence][word] = self._model.config.id2label[numbers[piece]]
        return [list(_chunks(sentence)) for sentence in tags]
