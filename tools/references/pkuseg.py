"""Trains the PKUSEG tests' model and writes what it cuts: `pip install spacy-pkuseg`, then run it here."""

import json
import pickle
import random
import shutil
import tempfile
from pathlib import Path

import spacy_pkuseg
import srsly

FIXTURES = Path(__file__).parents[2] / "libs/lattice/src/pkuseg/fixtures"
SENTENCES = """
市 图书馆 今天 起 延长 开放 时间 至 22:00 。
地铁 三 号线 北段 将 于 10 月 开通 ， 全长 18.5 公里 。
气象台 发布 暴雨 黄色 预警 ， 请 市民 减少 外出 。
医院 新增 儿科 夜间 门诊 ， 可 在 ＡＰＰ 上 预约 。
景区 门票 降价 ２０％ ， 游客 数量 明显 增加 。
大学 研究 团队 发现 一 种 新型 电池 材料 。
高血压 患者 应当 定期 测量 血压 。
博物馆 今年 接待 游客 三百万 人次 。
""".strip().split("\n")
TERMS = ["黄色预警", "夜间门诊", "电池材料", "电池", "材料", "地铁三号线"]

random.seed(0)
words = " ".join(SENTENCES).split() + ["未见过", "𠮷", "5G", "a-b", "ｊ", " "]
texts = [line.replace(" ", "") for line in SENTENCES]
texts += ["".join(random.choices(words, k=random.randint(1, 14))) for _ in range(150)]

packed, pickled = FIXTURES / "news", FIXTURES / "medicine"
with tempfile.NamedTemporaryFile("w", suffix=".txt") as corpus:
    corpus.write("\n".join(SENTENCES * 2))
    corpus.flush()
    spacy_pkuseg.train(corpus.name, corpus.name, str(packed), train_iter=10)

# The same model as lancopku's releases store theirs, with a domain's terms.
pickled.mkdir(exist_ok=True)
shutil.copy(packed / "weights.npz", pickled)
(pickled / "features.pkl").write_bytes(pickle.dumps(srsly.read_msgpack(packed / "features.msgpack"), protocol=4))
(pickled / "medicine_dict.pkl").write_bytes(pickle.dumps("\n".join(TERMS), protocol=3))

plain, with_terms = (spacy_pkuseg.pkuseg(str(folder), user_dict=None) for folder in (packed, pickled))
with_terms.postprocesser = spacy_pkuseg.Postprocesser(None, [pickled / "medicine_dict.pkl"])
cases = [{"text": text, "news": plain.cut(text), "medicine": with_terms.cut(text)} for text in texts]
(FIXTURES / "expected.json").write_text(json.dumps(cases, ensure_ascii=False) + "\n")
