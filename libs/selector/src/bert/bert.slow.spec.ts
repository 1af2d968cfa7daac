import { it } from 'vitest';
import { expectStatesOfTransformers } from './reference.fixture.js';

it.each(['onnx', 'tfjs'])(
  "bert-base-chinese's states on %s are those of the transformers library",
  (engine) => expectStatesOfTransformers('google-bert/bert-base-chinese', 'bert-base-chinese.json', engine),
  600_000,
);
