import kafkajs from 'kafkajs';
import { inventedPost } from '../deployment/invented-posts.js';
import type { Ledger } from './checker.js';

interface BrokenMessage {
  topic: string;
  value: string | null;
  /** Where the post can be saved all the same: its id, and the text that its row must have. */
  storedAs?: [id: string, text: string];
}

function brokenMessages(round: number): BrokenMessage[] {
  const { text } = inventedPost(round);
  const idOf = (kind: string): string => `${kind}-${round}`;
  const post = (kind: string, body: unknown): BrokenMessage => ({
    topic: 'posts',
    value: JSON.stringify({ id: idOf(kind), text: body }),
  });
  return [
    { topic: 'posts', value: `{"id": "${idOf('bad-json')}", "text": "${text}` },
    { topic: 'posts', value: JSON.stringify([idOf('array')]) },
    { topic: 'posts', value: '' },
    { topic: 'posts', value: null },
    post('number', 42),
    post('object', { text }),
    post('empty', ''),
    post('null', null),
    post('oversized', '长'.repeat(20_001)),
    { ...post('nul', `${text}\0`), storedAs: [idOf('nul'), text] },
    { ...post('half-emoji', `\ud83d${text}`), storedAs: [idOf('half-emoji'), text] },
    { topic: 'lattices', value: `not a lattice ${round}` },
    { topic: 'keywords', value: JSON.stringify({ schema: 'zhaiyao.keywords/1', post: round }) },
  ];
}

/** Writes one of each kind to the topics, as another producer would, and enters them in the ledger. */
export async function produceBrokenMessages(brokers: string, round: number, ledger: Ledger): Promise<void> {
  const kafka = new kafkajs.Kafka({ brokers: [brokers], logLevel: kafkajs.logLevel.NOTHING });
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  await producer.connect();
  for (const { topic, value, storedAs } of brokenMessages(round)) {
    await producer.send({ topic: `zhaiyao.${topic}`, messages: [{ value }] });
    if (storedAs) ledger.posts.set(storedAs[0], [storedAs[1]]);
    else ledger.unstorable.push(value ?? '');
  }
  await producer.disconnect();
}
