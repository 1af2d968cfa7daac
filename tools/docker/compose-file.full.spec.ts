import { expect, it } from 'vitest';
import { composeServices } from './compose-file.js';

it('is valid, checks the health of every service, and publishes ports on loopback alone', () => {
  const services = composeServices();
  const byDefault = Object.keys(services).filter((name) => !services[name].profiles);
  expect(byDefault.sort()).toEqual([
    'console',
    'ingest',
    'kafka',
    'postgres',
    'segmenter',
    'selector',
    'summarizer',
  ]);
  for (const { healthcheck, ports = [] } of Object.values(services)) {
    expect(healthcheck.test[0]).toBe('CMD');
    expect(ports.filter(({ host_ip }) => host_ip !== '127.0.0.1')).toEqual([]);
  }
  // A published port would stop `--scale`.
  expect(services.summarizer.ports).toBeUndefined();
});
