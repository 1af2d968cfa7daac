import { expect, it } from 'vitest';
import { floats, initialWeights, loadTensorflow, normal, openEngine, seededRandom } from '#tensor';
import { headFeed, headGraph, wordLogits } from '#selector';
import { isWord, tokensOf } from '#lattice';
import { ARCHITECTURES, pairBatch, teacherForcedGraph } from '#lccn';
import { LATTICE, LONGER_LATTICE, tinyModel } from '../../lccn/src/tiny-model.fixture.js';
import { Learner } from './learner.js';
import { keywordLoss } from './losses.js';
import { summarizerExercises } from './summarizer-exercise.js';

const tf = loadTensorflow({ device: 'cpu', threads: 1 });
const pairs = [
  { lattice: LATTICE, summary: '北京大好人', style: 'plain' },
  { lattice: LONGER_LATTICE, summary: '北京大学好好学习', style: 'plain' },
];

/** Each weight is moved along a random direction. */
function expectFiniteDifferences(weights, exercise) {
  const objective = {
    feed: exercise.feed,
    score: (ops) => ((scores) => ({ loss: scores.objective ?? scores.loss }))(exercise.score(ops)),
  };
  const learner = new Learner(tf);
  learner.load(weights);
  const { gradients } = learner.learn(exercise, 0, 0);
  const random = seededRandom(3);
  const step = 2e-3;
  for (const [name, { data, shape }] of weights) {
    const direction = data.map(() => normal(random) / Math.sqrt(data.length));
    const lossAt = (distance) => {
      learner.load(
        new Map([[name, { shape, data: data.map((value, cell) => value + distance * direction[cell]) }]]),
      );
      return learner.loss(objective);
    };
    const measured = (lossAt(step) - lossAt(-step)) / (2 * step);
    lossAt(0);
    const computed = gradients
      .get(name)
      .dataSync()
      .reduce((sum, slope, cell) => sum + slope * direction[cell], 0);
    expect(Math.abs(computed - measured), name).toBeLessThan(4e-4 + 0.02 * Math.abs(measured));
  }
}

async function expectEnginesToAgree(graph, weights, feed) {
  const run = async (engine) =>
    (
      await (
        await (await openEngine({ engine, device: 'cpu', threads: 1 })).compile(graph, weights)
      ).run(feed)
    ).host;
  const [onnx, tfjs] = [await run('onnx'), await run('tfjs')];
  expect(Object.keys(tfjs).sort()).toEqual(Object.keys(onnx).sort());
  for (const [name, { data }] of Object.entries(onnx))
    expect([...tfjs[name].data], name).toEqual([...data].map((value) => expect.closeTo(value, 3)));
}

it.each(ARCHITECTURES)(
  "the %s's gradients match finite differences, and the engines agree on it",
  async (architecture) => {
    const { config, vocabulary, weights } = tinyModel(architecture);
    expectFiniteDifferences(weights, summarizerExercises(tf, { config, tokens: vocabulary.tokens })(pairs));
    await expectEnginesToAgree(
      teacherForcedGraph(config.shape),
      weights,
      pairBatch(pairs, vocabulary, config.shape).feed,
    );
  },
);

it("the word selector's gradients match finite differences, and the engines agree on it", async () => {
  const config = { format: 1, bert: '', layers: 1, inputWidth: 6, hidden: 4 };
  const random = seededRandom(2);
  const weights = initialWeights(headGraph(config), 1);
  for (const { data } of weights.values())
    data.forEach((value, cell) => (data[cell] = value + 0.5 * normal(random)));
  const words = pairs.map(({ lattice }) => tokensOf(lattice).filter(isWord));
  const features = pairs.map(({ lattice }) =>
    floats([lattice.text.length, 6]).data.map(() => normal(random)),
  );
  const feed = headFeed(features, words, 6);
  expectFiniteDifferences(weights, {
    feed,
    score: (ops) => ({
      loss: keywordLoss(
        tf,
        wordLogits(ops, config),
        words,
        pairs.map(({ summary }) => summary),
      ),
    }),
  });
  await expectEnginesToAgree(headGraph(config), weights, feed);
});
