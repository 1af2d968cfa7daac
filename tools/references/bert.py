"""Writes the BERT tests' fixtures with the transformers library: `pip install transformers torch`, then run it here."""

import json
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer, BertConfig, BertModel

FIXTURES = Path(__file__).parents[2] / "libs/selector/src/bert/fixtures"
TEXTS = [
    "新款iPhone15 Pro售价7999元，同比涨3.5%。",
    "Café开在𠮷野路（No.12），營業到23:00😀",
    "gdp增长unaffable 2024年",
]


def reference(name, layers, columns):
    """For each text, its ids and the first columns of each character's state."""
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    cases = []
    for text in TEXTS:
        encoded = tokenizer(text, return_tensors="pt")
        states = model(**encoded, output_hidden_states=True).hidden_states[layers][0]
        places = [encoded.char_to_token(character) or 0 for character in range(len(text))]
        rounded = [round(value, 4) for value in states[places, :columns].flatten().tolist()]
        cases.append({"text": text, "ids": encoded.input_ids[0].tolist(), "states": rounded})
    return {"layers": layers, "columns": columns, "cases": cases}


def write_tiny_bert(folder):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "iphone", "##15", "pro", "79", "##99", "cafe", "un", "##aff"]
    pieces += ["##able", "20", "##24", "no", "12", *"新款售价元同比涨开在野路到增长年35.%，。（:"]
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 24}
    model = BertModel(BertConfig(vocab_size=len(pieces), max_position_embeddings=160, **sizes), add_pooling_layer=False)
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    model.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(pieces) + "\n")
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": true}\n')


write_tiny_bert(FIXTURES / "tiny")
for file, expected in {
    "tiny.json": reference(FIXTURES / "tiny", 2, 4),
    "bert-base-chinese.json": reference("google-bert/bert-base-chinese", 12, 4),
}.items():
    (FIXTURES / file).write_text(json.dumps(expected, ensure_ascii=False) + "\n")
