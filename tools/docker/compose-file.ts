import { join } from 'node:path';
import { condaEnvironment } from '../full-tests/prerequisites.js';
import { findProgram, ROOT, run } from '../processes.js';

export interface ComposeService {
  build?: { target: string };
  command?: string[];
  profiles?: string[];
  environment: Record<string, string>;
  ports?: { host_ip: string }[];
  healthcheck: { test: string[] };
}

/** The services of docker-compose.yml, as Compose itself validates and expands them. It needs no engine. */
export function composeServices(): Record<string, ComposeService> {
  const program =
    findProgram('docker-compose') ??
    join(condaEnvironment('docker-compose', ['docker-compose'], 'bin/docker-compose'), 'bin/docker-compose');
  const config = run(program, ['--profile', 'gpu', 'config', '--format', 'json'], { cwd: ROOT });
  return (JSON.parse(config) as { services: Record<string, ComposeService> }).services;
}
