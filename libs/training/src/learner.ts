import { type Feed, seededRandom, type Tensor, type Tf, TfjsOps, type Variable, type Weights } from '#tensor';

export interface Exercise {
  feed: Feed;
  /** `loss` is what is reported; `objective`, where it differs, is what is minimized. */
  score(ops: TfjsOps): { loss: Tensor; objective?: Tensor };
}

export interface BatchGradients {
  loss: number;
  /** By the weights' names. */
  gradients: Map<string, Tensor>;
}

export const toHost = (tensors: Map<string, Tensor>): Weights =>
  new Map(
    [...tensors].map(([name, tensor]) => [name, { data: tensor.dataSync<'float32'>(), shape: tensor.shape }]),
  );

/** Sets the variables to these values, and makes those that are missing. */
export function assignAll(tf: Tf, variables: Map<string, Variable>, values: Weights): void {
  tf.tidy(() => {
    for (const [name, { data, shape }] of values) {
      if (variables.has(name)) variables.get(name)!.assign(tf.tensor(data, shape));
      else variables.set(name, tf.variable(tf.tensor(data, shape)));
    }
  });
}

/** A network's weights as variables. */
export class Learner {
  readonly variables = new Map<string, Variable>();

  constructor(private readonly tf: Tf) {}

  load(weights: Weights): void {
    assignAll(this.tf, this.variables, weights);
  }

  loss(exercise: Exercise): number {
    return this.tf.tidy(() => exercise.score(this.ops(exercise, 0, 0)).loss.dataSync()[0]);
  }

  /** The caller disposes of the gradients. */
  learn(exercise: Exercise, dropout: number, seed: number): BatchGradients {
    let reported = NaN;
    const objectiveOf = (): ReturnType<Tf['scalar']> => {
      const { loss, objective = loss } = exercise.score(this.ops(exercise, dropout, seed));
      [reported] = loss.dataSync();
      return objective as ReturnType<Tf['scalar']>;
    };
    const grads = this.tf.tidy(() => this.tf.variableGrads(objectiveOf, [...this.variables.values()]).grads);
    return {
      loss: reported,
      gradients: new Map([...this.variables].map(([name, variable]) => [name, grads[variable.name]])),
    };
  }

  private ops({ feed }: Exercise, rate: number, seed: number): TfjsOps {
    return new TfjsOps(this.tf, ({ name }) => this.variables.get(name)!, feed, {
      rate,
      random: seededRandom(seed),
    });
  }
}
