import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import kafkajs from 'kafkajs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { freePorts, ROOT, run } from '../processes.js';

const until = (check) => vi.waitFor(check, { timeout: 90_000, interval: 200 });

it('keeps the folder of a broker that was restarted by hand', async () => {
  const [kafkaPort, postgresPort] = await freePorts(2);
  const ports = [`--kafka-port=${kafkaPort}`, `--postgres-port=${postgresPort}`];
  const tool = spawn(process.execPath, [join(ROOT, 'dist/tools/cluster/main.js'), ...ports]);
  onTestFinished(() => void tool.kill());
  let log = '';
  tool.stderr.on('data', (chunk) => (log += chunk));
  const [, folder, command] = await until(() => [.../data in (\S+)\.\n.*\n(java .*)\n/.exec(log)]);
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const admin = new kafkajs.Kafka({ brokers: [`127.0.0.1:${kafkaPort}`], logLevel: 0 }).admin();
  await admin.createTopics({ topics: [{ topic: 'kept' }], waitForLeaders: false });
  await admin.disconnect();

  const servers = run('pgrep', ['-P', String(tool.pid)]);
  for (const pid of servers.trim().split('\n')) process.kill(Number(pid), 'SIGTERM');
  await until(() => expect(log.match(/has ended/g)).toHaveLength(2));
  const broker = spawn('sh', ['-c', `exec ${command}`], { stdio: 'ignore' });
  onTestFinished(() => void broker.kill('SIGKILL'));
  tool.kill('SIGINT');
  expect(await once(tool, 'exit')).toEqual([0, null]);

  expect(existsSync(folder)).toBe(true);
  await until(() => admin.connect());
  expect(await until(() => admin.listTopics())).toEqual(['kept']);
  await admin.disconnect();
}, 240_000);
