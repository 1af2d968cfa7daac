import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';

/** Tells this process's ingest at once of a replay. The ingest of another process finds it in the database. */
@Injectable()
export class ReplaySignal extends EventEmitter<{ started: [] }> {}
