import { join } from 'node:path';
import { run } from '../processes.js';

export interface Certificate {
  certFile: string;
  keyFile: string;
}

/** A self-signed certificate for loopback, which is also its own authority and a client's certificate. */
export function createCertificate(folder: string): Certificate {
  const [certFile, keyFile] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 365 -subj /CN=localhost';
  const names = 'subjectAltName=DNS:localhost,IP:127.0.0.1';
  run('openssl', [...request.split(' '), '-addext', names, '-out', certFile, '-keyout', keyFile]);
  return { certFile, keyFile };
}
