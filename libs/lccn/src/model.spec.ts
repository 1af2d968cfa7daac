import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { compilePadded, compileTrees, openEngine } from '#tensor';
import {
  ARCHITECTURES,
  marginalLikelihood,
  pairBatch,
  ProposalSearcher,
  readModel,
  readVersion,
  Searcher,
  UNKNOWN,
  teacherForcedGraph,
  writeModel,
} from './index.js';
import { LATTICE, LONGER_LATTICE, tinyModel, UNBOUNDED } from './tiny-model.fixture.js';

const engine = await openEngine({ engine: 'onnx', device: 'cpu', threads: 1 });
const padded = { ...engine, compileSeq2Seq: (network, weights) => compilePadded(engine, network, weights) };
const sum = (values) => values.reduce((total, value) => total + value, 0);
const stringsUpTo = (length, alphabet) =>
  length === 0
    ? []
    : [
        ...alphabet,
        ...stringsUpTo(length - 1, alphabet).flatMap((text) => [...alphabet].map((next) => text + next)),
      ];

/** One teacher-forced pass, as Eq. 8's terms for each row. */
async function fullPass({ config, vocabulary, weights }, summaries) {
  const batch = pairBatch(
    summaries.map((summary) => ({ lattice: LATTICE, summary, style: 'plain' })),
    vocabulary,
    config.shape,
  );
  const { host } = await (await engine.compile(teacherForcedGraph(config.shape), weights)).run(batch.feed);
  const rowOf = ({ data, shape }, row) => [...data.subarray(row * shape[1], (row + 1) * shape[1])];
  const rows = batch.rows.flat().map(({ generatedId }, row) => {
    const gate = host.gateLogit ? 1 / (1 + Math.exp(-host.gateLogit.data[row])) : 1;
    const odds = rowOf(host.generationLogits, row).map(Math.exp);
    return {
      generatedId,
      generated: odds.map((value) => (gate * value) / sum(odds)),
      copied: host.attention ? rowOf(host.attention, row).map((weight) => (1 - gate) * weight) : [0],
    };
  });
  const { logProbabilities } = marginalLikelihood(batch.rows, {
    generated: Float32Array.from(rows, ({ generated, generatedId }) => generated[generatedId ?? UNKNOWN]),
    copied: Float32Array.from(rows.flatMap(({ copied }) => copied)),
  });
  return { rows, logProbabilities, tokens: batch.tokens[0] };
}

describe('the likelihood', () => {
  it.each(['北京大北京', '好北京大', '大学北京'])(
    'of %s is the sum over its enumerated segmentations',
    async (summary) => {
      const model = tinyModel();
      const { rows, logProbabilities, tokens } = await fullPass(model, [summary]);
      const equation8 = (token, { generated, copied }) => {
        const copy = sum(copied.filter((_, m) => tokens[m].text === token));
        const id = model.vocabulary.idOf(token);
        if (token.length > 1 || (id === UNKNOWN && LATTICE.text.includes(token))) return copy;
        return generated[id] + copy;
      };
      const pathsFrom = (start) =>
        start === summary.length
          ? [rows[start].generated[1]]
          : [...summary.slice(start)].flatMap((_, more) =>
              pathsFrom(start + more + 1).map(
                (rest) => rest * equation8(summary.slice(start, start + more + 1), rows[start]),
              ),
            );
      expect(pathsFrom(0).filter(Boolean).length).toBeGreaterThan(1);
      expect(logProbabilities[0]).toBeCloseTo(Math.log(sum(pathsFrom(0))), 4);

      const outputSpace = new Set([...model.vocabulary.tokens.slice(3), ...tokens.map(({ text }) => text)]);
      for (const row of rows) {
        const marks = sum(row.generated.slice(0, 3));
        expect(marks + sum([...outputSpace].map((token) => equation8(token, row)))).toBeCloseTo(1, 5);
      }
    },
  );
});

describe.each([
  ['SIMD kernels', engine],
  ['padded graphs', padded],
])('the search, with its steps on %s,', (_, backEnd) => {
  const search = async (model, requests, settings = {}) =>
    (await Searcher.open(backEnd, model, { ...UNBOUNDED, ...settings })).search(requests);

  // Its scores come from cached steps, so this also holds those to a full pass.
  it.each(ARCHITECTURES)(
    'of an unbounded %s finds every summary, with the score of Eq. 12',
    async (architecture) => {
      const model = tinyModel(architecture);
      const summaries = stringsUpTo(4, architecture === 'transformer' ? '北京好' : '北京大好');
      const { logProbabilities } = await fullPass(model, summaries);
      const [{ hypotheses }] = await search(model, [{ lattice: LATTICE }]);

      expect(hypotheses.map(({ text }) => text).sort()).toEqual(summaries.toSorted());
      for (const { text, logProbability } of hypotheses)
        expect(logProbability).toBeCloseTo(logProbabilities[summaries.indexOf(text)], 3);
      const averages = summaries.map((text, index) => logProbabilities[index] / (text.length + 1));
      expect(hypotheses[0].text).toBe(summaries[averages.indexOf(Math.max(...averages))]);
    },
  );

  it('refuses a model that lacks a weight of the decoder before it takes a post', async () => {
    const model = tinyModel();
    model.weights.delete('self.1.key.weight');
    await expect(search(model, [])).rejects.toThrow('lack self.1.key.weight');
  });

  it('rewards salience by the text alone, and leaves the probabilities as they are', async () => {
    const [[plain], [guided]] = [
      await search(tinyModel(), [{ lattice: LATTICE }]),
      await search(tinyModel(), [{ lattice: LATTICE }], { salience: 2 }),
    ];
    const of = ({ hypotheses }, wanted) => hypotheses.find(({ text }) => text === wanted);
    const [north, capital] = [
      Math.max(guided.keywordScores[0], guided.keywordScores[3]),
      Math.max(guided.keywordScores[1], guided.keywordScores[4]),
    ];
    expect(of(guided, '京好北北').reward).toBeCloseTo(2 * (north + capital), 5);
    expect(of(guided, '北京').reward).toBeGreaterThan(of(guided, '京北').reward);
    for (const { text, logProbability } of plain.hypotheses)
      expect(of(guided, text).logProbability).toBeCloseTo(logProbability, 4);
  });

  it('keeps the pieces of the likeliest path, long words included', async () => {
    const [{ hypotheses, tokens }] = await search(tinyModel(), [{ lattice: LATTICE }]);
    const { path } = hypotheses.find(({ text }) => text === '京大北京');
    expect([path.text, path.previous, tokens[path.copiedFrom].start]).toEqual(['京大北京', undefined, 1]);
  });

  it('keeps apart two batches that are searched at once', async () => {
    const settings = { ...UNBOUNDED, beam: 3 };
    const searcher = await Searcher.open(backEnd, tinyModel(), settings);
    const best = async (lattice) => (await searcher.search([{ lattice }]))[0].hypotheses[0].logProbability;
    const inTurn = [await best(LATTICE), await best(LONGER_LATTICE)];
    expect(await Promise.all([best(LATTICE), best(LONGER_LATTICE)])).toEqual(inTurn);
  });

  it('copies no masked word, and still any character', async () => {
    const [{ hypotheses }] = await search(tinyModel(), [
      { lattice: LATTICE, copyableWords: () => new Set(['京大']) },
    ]);
    const stepsOf = (path) => (path ? [path.text, ...stepsOf(path.previous)] : []);
    expect(new Set(hypotheses.flatMap(({ path }) => stepsOf(path)))).toEqual(
      new Set([...'北京大好', '京大']),
    );
  });

  it.each([true, false])(
    'gives a post the same result alone and in a batch (word beam: %s)',
    async (wordBeam) => {
      const model = tinyModel();
      const settings = { beam: 3, margin: 4, maxLength: 12, minLength: 3, wordBeam };
      const requests = [LONGER_LATTICE, LATTICE, { text: '好', words: [] }, LONGER_LATTICE].map(
        (lattice, post) => ({ lattice, encodeOnly: post === 3 }),
      );
      const together = await search(model, requests, settings);
      for (const [post, request] of requests.entries()) {
        const [alone] = await search(model, [request], settings);
        expect(alone.hypotheses.length > 0).toBe(!request.encodeOnly);
        expect(together[post].hypotheses.map(({ text, logProbability }) => [text, logProbability])).toEqual(
          alone.hypotheses.map(({ text, logProbability }) => [
            text,
            backEnd === engine ? logProbability : expect.closeTo(logProbability, 3),
          ]),
        );
      }
    },
  );
});

describe.each([true, false])('the search among proposals, with a pass for each post: %s,', (alone) => {
  it('finds those alone, each with the probability of all its segmentations, in any batch', async () => {
    const model = tinyModel();
    const backEnd = { compileTrees: (network, weights) => compileTrees(engine, network, weights, { alone }) };
    const searcher = await ProposalSearcher.open(backEnd, model, {
      ...UNBOUNDED,
      beam: 3,
      margin: 0.1,
      maxLength: 12,
    });
    const proposals = ['北京大北京', '北京大', '好北京'];
    const request = { lattice: LATTICE, proposals };
    const [[lone], [, batched, unasked]] = [
      await searcher.search([request]),
      await searcher.search([
        { lattice: LONGER_LATTICE, proposals: ['北京'] },
        request,
        { lattice: LATTICE },
      ]),
    ];
    const scores = ({ hypotheses }) =>
      Object.fromEntries(hypotheses.map(({ text, logProbability }) => [text, logProbability]));
    const { logProbabilities } = await fullPass(model, proposals);
    expect(scores(batched)).toEqual(
      Object.fromEntries(proposals.map((text, line) => [text, expect.closeTo(logProbabilities[line], 2)])),
    );
    if (alone) expect(scores(lone)).toEqual(scores(batched));
    expect(unasked.hypotheses).toEqual([]);
    expect([...unasked.keywordScores]).toEqual(
      [...lone.keywordScores].map((score) => expect.closeTo(score, 4)),
    );
  });
});

describe('a model folder', () => {
  const written = async () => {
    const folder = mkdtempSync(join(tmpdir(), 'zhaiyao-model-'));
    await writeModel(folder, tinyModel());
    return folder;
  };

  it('opens as it was written, and its version follows its weights', async () => {
    const folder = await written();
    const [model, version] = [await readModel(folder), await readVersion(folder)];
    expect(model.config).toEqual(tinyModel().config);
    expect([...model.weights.get('embeddings').data]).toEqual(
      [...tinyModel().weights.get('embeddings').data].map((value) => expect.closeTo(value, 2)),
    );
    await writeModel(folder, tinyModel('lccn', 2));
    expect(version).toMatch(/^tiny@[0-9a-f]{12}$/);
    expect(await readVersion(folder)).not.toBe(version);
  });

  it.each([
    [
      'config.json',
      (bytes) => String(bytes).replace('"format": 1', '"format": 3'),
      /reads model formats 1 and 2/,
    ],
    ['weights.safetensors', (bytes) => bytes.subarray(0, -10), /cut short/],
  ])('says what is wrong with its %s', async (file, damage, message) => {
    const folder = await written();
    writeFileSync(join(folder, file), damage(readFileSync(join(folder, file))));
    await expect(readModel(folder)).rejects.toThrow(message);
  });
});
