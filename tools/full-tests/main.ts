import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { kafkaClassPath, SASL_USER } from '../cluster/kafka.js';
import { startCluster } from '../cluster/local-cluster.js';
import { ROOT, runTool } from '../processes.js';
import { installDebianPackages, setUpTensorflow } from './prerequisites.js';

await runTool(async () => {
  const vitestArgs = process.argv.slice(2).filter((arg) => !['--no-setup', '--no-slow'].includes(arg));
  const withSlow = !process.argv.includes('--no-slow');
  if (!process.argv.includes('--no-setup')) {
    installDebianPackages();
    if (withSlow) setUpTensorflow();
  }
  const cluster = await startCluster();
  const env = {
    ...process.env,
    TEST_DATABASE_URL: cluster.postgres.url,
    TEST_KAFKA_BROKERS: cluster.kafka.brokers,
    TEST_KAFKA_TLS_BROKERS: cluster.kafka.tlsBrokers,
    TEST_KAFKA_SASL_BROKERS: cluster.kafka.saslBrokers,
    TEST_KAFKA_SASL_USERNAME: SASL_USER,
    TEST_KAFKA_SASL_PASSWORD: cluster.password,
    TEST_KAFKA_CLASS_PATH: kafkaClassPath(),
    TEST_KAFKA_DATA: cluster.kafka.data,
    TEST_TLS_CERT: cluster.certificate.certFile,
    TEST_TLS_KEY: cluster.certificate.keyFile,
  };
  const projects = ['--project=full-*', ...(withSlow ? ['--project=slow-*'] : [])];
  const args = [join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run', ...projects, ...vitestArgs];
  const [code] = (await once(
    spawn(process.execPath, args, { cwd: ROOT, env, stdio: 'inherit' }),
    'exit',
  )) as [number | null];
  await cluster.stop();
  process.exitCode = code ?? 1;
});
