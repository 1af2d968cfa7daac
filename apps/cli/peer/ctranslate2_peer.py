"""The peer of `zhaiyao bench --peer`: a plain Transformer of our size, with random weights, on CTranslate2.

Reads the job as one JSON line and answers with the fastest settings for each precision.
Then, for each line that names a precision, it runs the whole job and answers with the seconds taken.
"""

import json
import sys
import tempfile
import time

import ctranslate2
import numpy

BATCH_SIZES = (4, 8, 16, 32, 64)
TUNING_POSTS = 128
random = numpy.random.default_rng(0)


def write_model(shape, folder):
    width, inner, size = shape["width"], shape["feedForward"], shape["vocabularySize"]

    def values(*sides):
        return random.normal(0, sides[-1] ** -0.5, sides).astype("float32")

    def fill_linear(linear, outputs, inputs=width):
        linear.weight, linear.bias = values(outputs, inputs), values(outputs)

    def fill_norm(norm):
        norm.gamma, norm.beta = numpy.ones(width, "float32"), numpy.zeros(width, "float32")

    def fill_attention(attention, parts):
        fill_norm(attention.layer_norm)
        for linear, part in zip(attention.linear, parts):
            fill_linear(linear, part * width)

    layers = (shape["encoderLayers"], shape["decoderLayers"])
    spec = ctranslate2.specs.TransformerSpec.from_config(layers, shape["heads"])
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = values(size, width)
    fill_linear(spec.decoder.projection, size)
    for stack in (spec.encoder, spec.decoder):
        fill_norm(stack.layer_norm)
        for layer in stack.layer:
            fill_attention(layer.self_attention, (3, 1))
            fill_norm(layer.ffn.layer_norm)
            fill_linear(layer.ffn.linear_0, inner)
            fill_linear(layer.ffn.linear_1, width, inner)
    for layer in spec.decoder.layer:
        fill_attention(layer.attention, (1, 2, 1))

    vocabulary = ["<unk>", "<s>", "</s>"] + [str(token) for token in range(size - 3)]
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.validate()
    spec.optimize()
    spec.save(folder)


def run(translator, posts, batch_size, beam):
    """Each batch has sources of like length, and decodes for the mean of our steps on them."""
    posts = sorted(posts, key=lambda post: len(post[0]))
    began = time.perf_counter()
    results = []
    for first in range(0, len(posts), batch_size):
        sources, steps = zip(*posts[first : first + batch_size])
        length = round(sum(steps) / len(steps))
        results += translator.translate_batch(
            list(sources), beam_size=beam, min_decoding_length=length, max_decoding_length=length, asynchronous=True
        )
    for result in results:
        result.result()
    return time.perf_counter() - began


def tune(folder, precision, posts, job):
    sample = posts[:: max(1, len(posts) // TUNING_POSTS)]
    trials = []
    for engines in {1, job["cores"]}:
        threads = job["cores"] // engines
        translator = ctranslate2.Translator(folder, compute_type=precision, inter_threads=engines, intra_threads=threads)
        run(translator, sample[:8], 4, job["beam"])
        for batch in BATCH_SIZES:
            settings = {"inter_threads": engines, "intra_threads": threads, "batch": batch}
            trials.append((run(translator, sample, batch, job["beam"]), translator, settings))
    return min(trials, key=lambda trial: trial[0])[1:]


def main():
    job = json.loads(sys.stdin.readline())
    words = job["shape"]["vocabularySize"] - 3
    posts = [([str(token) for token in random.integers(words, size=tokens)], steps) for tokens, steps in job["posts"]]
    with tempfile.TemporaryDirectory() as folder:
        write_model(job["shape"], folder)
        best = {precision: tune(folder, precision, posts, job) for precision in ("float32", "int8")}
    print(json.dumps({"version": ctranslate2.__version__, **{name: best[name][1] for name in best}}), flush=True)
    for line in sys.stdin:
        translator, settings = best[json.loads(line)]
        print(run(translator, posts, settings["batch"], job["beam"]), flush=True)


main()
