import { createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { Daemon, freePorts, ROOT, run } from '../processes.js';
import type { Certificate } from './certificate.js';

const COPY_JARS = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies';
/** A small heap and no optimizing compiler: the broker starts in seconds and leaves the cores to the apps. */
const JVM_FLAGS = ['-Xmx384m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-XX:-UsePerfData'];

export const SASL_USER = 'zhaiyao';

export interface LocalKafka {
  broker: Daemon;
  /** Starts the broker again by hand, in a shell. */
  command: string;
  /** The folder of its partitions. */
  data: string;
  brokers: string;
  /** Wants the certificate from its clients too. */
  tlsBrokers: string;
  /** SASL over TLS: PLAIN, SCRAM-SHA-256 and SCRAM-SHA-512. */
  saslBrokers: string;
}

/** The class path of the broker and its Java client, fetched from Maven Central the first time. */
export function kafkaClassPath(): string {
  const pom = join(ROOT, 'tools/cluster/pom.xml');
  const hash = createHash('sha256').update(readFileSync(pom)).digest('hex').slice(0, 12);
  const jars = join(homedir(), '.cache/zhaiyao', `kafka-${hash}`);
  if (!existsSync(jars)) {
    console.error('Fetching Kafka with Maven, once...');
    mkdirSync(dirname(jars), { recursive: true });
    const partial = mkdtempSync(`${jars}-`);
    run('mvn', ['-B', '-q', '-f', pom, COPY_JARS, `-DoutputDirectory=${partial}`]);
    if (existsSync(jars)) rmSync(partial, { recursive: true });
    else renameSync(partial, jars);
  }
  return join(jars, '*');
}

/** One KRaft node on loopback. */
export async function startKafka(
  folder: string,
  port: number,
  { certFile, keyFile }: Certificate,
  password: string,
): Promise<LocalKafka> {
  const [tlsPort, saslPort, controllerPort] = await freePorts(3);
  const [brokers, tlsBrokers, saslBrokers] = [
    `127.0.0.1:${port}`,
    `localhost:${tlsPort}`,
    `localhost:${saslPort}`,
  ];
  const listeners = `PLAINTEXT://${brokers},SSL://${tlsBrokers},SASL_SSL://${saslBrokers}`;
  const keystore = join(folder, 'keystore.pem');
  writeFileSync(keystore, Buffer.concat([readFileSync(keyFile), readFileSync(certFile)]));
  const scramLogin = 'org.apache.kafka.common.security.scram.ScramLoginModule required;';
  const properties = {
    'process.roles': 'broker,controller',
    'node.id': 1,
    'controller.quorum.voters': `1@127.0.0.1:${controllerPort}`,
    'controller.listener.names': 'CONTROLLER',
    listeners: `${listeners},CONTROLLER://127.0.0.1:${controllerPort}`,
    'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT',
    'advertised.listeners': listeners,
    'log.dirs': join(folder, 'kafka'),
    'auto.create.topics.enable': false,
    'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
    'allow.everyone.if.no.acl.found': true,
    'offsets.topic.replication.factor': 1,
    'offsets.topic.num.partitions': 1,
    'transaction.state.log.replication.factor': 1,
    'transaction.state.log.min.isr': 1,
    'transaction.state.log.num.partitions': 1,
    'group.initial.rebalance.delay.ms': 0,
    'group.min.session.timeout.ms': 1000,
    // After a kill, the broker may register again only when its old session has ended.
    'broker.session.timeout.ms': 4000,
    'broker.heartbeat.interval.ms': 500,
    'log.cleaner.dedupe.buffer.size': 4 * 2 ** 20,
    'log.cleaner.backoff.ms': 1000,
    // Retention would otherwise wait minutes, and no test could see it.
    'log.initial.task.delay.ms': 1000,
    'log.retention.check.interval.ms': 1000,
    'num.network.threads': 1,
    'num.io.threads': 4,
    'ssl.keystore.type': 'PEM',
    'ssl.keystore.location': keystore,
    'ssl.truststore.type': 'PEM',
    'ssl.truststore.location': certFile,
    'listener.name.ssl.ssl.client.auth': 'required',
    'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512',
    'listener.name.sasl_ssl.plain.sasl.jaas.config': `org.apache.kafka.common.security.plain.PlainLoginModule required user_${SASL_USER}="${password}";`,
    'listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config': scramLogin,
    'listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config': scramLogin,
  };
  const config = join(folder, 'kafka.properties');
  writeFileSync(
    config,
    Object.entries(properties)
      .map(([key, value]) => `${key}=${value}\n`)
      .join(''),
  );

  const java = [...JVM_FLAGS, '-cp', kafkaClassPath()];
  const users = ['256', '512'].map(
    (bits) => `--add-scram=SCRAM-SHA-${bits}=[name=${SASL_USER},password=${password}]`,
  );
  const clusterId = randomBytes(16).toString('base64url');
  run('java', [
    ...java,
    'kafka.tools.StorageTool',
    'format',
    `--cluster-id=${clusterId}`,
    '-c',
    config,
    ...users,
  ]);
  const args = [...java, 'kafka.Kafka', config];
  const broker = new Daemon({
    name: 'Kafka',
    command: ['java', ...args],
    logFile: join(folder, 'kafka.log'),
    ready: /Kafka Server started/,
  });
  await broker.start();
  const command = `java ${args.map((arg) => `'${arg}'`).join(' ')}`;
  return { broker, command, data: properties['log.dirs'], brokers, tlsBrokers, saslBrokers };
}
