import { Socket } from 'node:net';
import { PING_FD } from './types.js';

// Inference blocks a worker's main thread, so this one answers the parent's pings.
const parent = new Socket({ fd: PING_FD });
parent.on('error', () => undefined).pipe(parent);
// The pipe closes however the parent ends, kill -9 included.
parent.on('close', () => process.kill(process.pid, 'SIGKILL'));
