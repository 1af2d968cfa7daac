import { Kernels, type Tensor, type Tf, type Variable } from '#tensor';

export interface OptimizerSettings {
  /** With `muon`, hidden matrices take orthogonalised steps and Adam has the rest. */
  method: 'adam' | 'muon';
  rates: { matrices: number; embeddings: number; others: number };
  /** Of the hidden matrices alone. */
  weightDecay: number;
}

type Kind = keyof OptimizerSettings['rates'];
const ADAM = { beta1: 0.9, beta2: 0.98, epsilon: 1e-9 };
const MUON_MOMENTUM = 0.95;
/** The quintic Newton-Schulz iteration of Jordan et al.'s Muon. */
const NEWTON_SCHULZ = { steps: 5, a: 3.4445, b: -4.775, c: 2.0315 };

function kindOf(name: string, { shape }: Variable): Kind {
  if (name === 'embeddings') return 'embeddings';
  return name.endsWith('.weight') && Math.min(...shape) > 1 ? 'matrices' : 'others';
}

/** Variables of one kind and shape are stacked and updated together, since each operation has a fixed cost. */
export class Optimizer {
  /** The moments of each group, by name, for checkpoints. */
  readonly state = new Map<string, Variable>();
  private readonly groups = new Map<string, { kind: Kind; names: string[] }>();
  private readonly kernels: Kernels;

  constructor(
    private readonly tf: Tf,
    private readonly variables: Map<string, Variable>,
    private readonly settings: OptimizerSettings,
  ) {
    this.kernels = new Kernels(tf);
    for (const [name, variable] of variables) {
      const kind = kindOf(name, variable);
      const key = `${kind}.${variable.shape.join('x')}`;
      this.groups.set(key, { kind, names: [...(this.groups.get(key)?.names ?? []), name] });
    }
    for (const [key, { kind, names }] of this.groups) {
      const shape = [names.length, ...variables.get(names[0])!.shape];
      for (const moment of this.usesMuon(kind) ? ['mean'] : ['mean', 'square']) {
        this.state.set(
          `${key}.${moment}`,
          tf.tidy(() => tf.variable(tf.zeros(shape), false)),
        );
      }
    }
  }

  /** `step` counts from 1; `pace` scales every rate. */
  apply(gradients: Map<string, Tensor>, step: number, pace: number): void {
    const { tf } = this;
    for (const [key, { kind, names }] of this.groups) {
      const members = names.map((name) => this.variables.get(name)!);
      tf.tidy(() => {
        const gradient = tf.stack(names.map((name) => gradients.get(name)!));
        const direction = this.usesMuon(kind) ? this.muon(key, gradient) : this.adam(key, gradient, step);
        const rate = pace * this.settings.rates[kind];
        const kept = kind === 'matrices' ? 1 - rate * this.settings.weightDecay : 1;
        const updated = tf.sub(tf.mul(tf.stack(members), kept), tf.mul(direction, rate));
        tf.unstack(updated).forEach((value, member) => members[member].assign(value));
      });
    }
  }

  private usesMuon(kind: Kind): boolean {
    return this.settings.method === 'muon' && kind === 'matrices';
  }

  private average(name: string, value: Tensor, memory: number): Tensor {
    const { tf } = this;
    const moment = this.state.get(name)!;
    moment.assign(tf.add(tf.mul(moment, memory), tf.mul(value, 1 - memory)));
    return moment;
  }

  private adam(key: string, gradient: Tensor, step: number): Tensor {
    const { tf } = this;
    const { beta1, beta2, epsilon } = ADAM;
    const mean = this.average(`${key}.mean`, gradient, beta1);
    const square = this.average(`${key}.square`, tf.square(gradient), beta2);
    const unbiased = Math.sqrt(1 - beta2 ** step) / (1 - beta1 ** step);
    return tf.div(tf.mul(mean, unbiased), tf.add(tf.sqrt(square), epsilon));
  }

  private muon(key: string, gradient: Tensor): Tensor {
    const { tf, kernels } = this;
    const { steps, a, b, c } = NEWTON_SCHULZ;
    const mean = this.average(`${key}.mean`, gradient, MUON_MOMENTUM);
    const lookahead = tf.add(tf.mul(mean, MUON_MOMENTUM), tf.mul(gradient, 1 - MUON_MOMENTUM));
    const [, rows, columns] = gradient.shape as [number, number, number];
    const tall = rows > columns;

    let x = tf.div(lookahead, tf.add(tf.sqrt(tf.sum(tf.square(lookahead), [1, 2], true)), 1e-12));
    for (let iteration = 0; iteration < steps; iteration++) {
      const gram = kernels.matMul(x, x, tall, !tall);
      const polynomial = tf.add(tf.mul(gram, b), tf.mul(kernels.matMul(gram, gram), c));
      x = tf.add(tf.mul(x, a), tall ? kernels.matMul(x, polynomial) : kernels.matMul(polynomial, x));
    }
    // About the size of Adam's update, so that the same rates serve.
    return tf.mul(x, 0.2 * Math.sqrt(Math.max(rows, columns)));
  }
}
