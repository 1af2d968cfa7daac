import { randomBytes } from 'node:crypto';
import { chmodSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Daemon, freePorts } from '../processes.js';
import { type Certificate, createCertificate } from './certificate.js';
import { type LocalKafka, startKafka } from './kafka.js';
import { type LocalPostgres, startPostgres } from './postgres.js';

export interface LocalCluster {
  /** Data and logs. */
  folder: string;
  kafka: LocalKafka;
  postgres: LocalPostgres;
  certificate: Certificate;
  /** Of PostgreSQL's superuser and of Kafka's SASL user. */
  password: string;
  /** Ends both servers and deletes the folder, unless one had ended before: it may run again by hand. */
  stop(): Promise<void>;
}

/** A real Kafka broker and a real PostgreSQL on loopback, empty, on the given ports or on free ones. */
export async function startCluster(ports?: [kafka: number, postgres: number]): Promise<LocalCluster> {
  const [kafkaPort, postgresPort] = ports ?? (await freePorts(2));
  const folder = mkdtempSync(join(tmpdir(), 'zhaiyao-cluster-'));
  const servers: Daemon[] = [];
  const ownsFolder = (): boolean => servers.every(({ running }) => running);
  const deleteFolder = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  process.on('exit', () => ownsFolder() && deleteFolder());
  // Under root, PostgreSQL runs as another user, who must reach its own folder and no other.
  chmodSync(folder, 0o711);
  const brokerFolder = join(folder, 'broker');
  mkdirSync(brokerFolder, { mode: 0o700 });
  const password = randomBytes(12).toString('hex');
  const certificate = createCertificate(brokerFolder);
  const postgres = await startPostgres(folder, postgresPort, certificate, password);
  const kafka = await startKafka(brokerFolder, kafkaPort, certificate, password);
  servers.push(kafka.broker, postgres.server);
  return {
    folder,
    kafka,
    postgres,
    certificate,
    password,
    async stop() {
      const owned = ownsFolder();
      await Promise.all([kafka.broker.stop('SIGKILL'), postgres.server.stop('SIGQUIT')]);
      if (owned) deleteFolder();
    },
  };
}
