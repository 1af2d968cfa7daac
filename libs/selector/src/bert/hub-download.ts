import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync, statSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { downloadFile, HUB_URL, type ListFileEntry, listFiles, modelInfo } from '@huggingface/hub';
import { SingleBar } from 'cli-progress';
import { lock } from 'proper-lockfile';
import { Agent, EnvHttpProxyAgent, fetch as undiciFetch, type RequestInit } from 'undici';

/** Attempts in a row that add no byte to a file. */
const MAX_FRUITLESS_ATTEMPTS = 3;
const PAUSE_MS = 500;
const STALL_SECONDS = 60;
const PROXY_VARIABLE = /^https?_proxy$/i;

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
const megabytes = (bytes: number): number => Math.ceil(bytes / 1e6);

/** The hub lists a large file's SHA-256, and a small one's Git object id. */
async function isIntact(path: string, { lfs, oid, size }: ListFileEntry): Promise<boolean> {
  const hash = lfs ? createHash('sha256') : createHash('sha1').update(`blob ${size}\0`);
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex') === (lfs?.oid ?? oid);
}

async function waitForLock(folder: string): Promise<() => Promise<void>> {
  for (; ; await sleep(PAUSE_MS)) {
    try {
      // A lock that is lost, as when the machine sleeps, can only make a checksum fail.
      return await lock(folder, { lockfilePath: join(folder, '.lock'), onCompromised: () => undefined });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
    }
  }
}

function proxiedFetch(): typeof fetch {
  const stallMs = 1000 * (Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT) || STALL_SECONDS);
  // EnvHttpProxyAgent prints a warning that it is experimental, which only those who have a proxy need see.
  const Dispatcher = Object.keys(process.env).some((name) => PROXY_VARIABLE.test(name) && process.env[name])
    ? EnvHttpProxyAgent
    : Agent;
  const dispatcher = new Dispatcher({ headersTimeout: stallMs, bodyTimeout: stallMs });
  return ((url: string, init?: RequestInit) => undiciFetch(url, { ...init, dispatcher })) as typeof fetch;
}

/** A model on the Hugging Face hub, reached as HF_ENDPOINT, HF_TOKEN and the proxy variables say. */
export class HubModel {
  private readonly access = {
    hubUrl: (process.env.HF_ENDPOINT || HUB_URL).replace(/\/+$/, ''),
    accessToken: process.env.HF_TOKEN ?? '',
    fetch: proxiedFetch(),
  };

  constructor(private readonly name: string) {}

  async commitOf(revision: string): Promise<string> {
    return (await modelInfo({ ...this.access, name: this.name, revision, additionalFields: ['sha'] })).sha;
  }

  /** Completes the folder. Of processes that start together, one downloads and the others wait. */
  async download(commit: string, paths: string[], folder: string): Promise<void> {
    const listed = new Map<string, ListFileEntry>();
    for await (const file of listFiles({ ...this.access, repo: this.name, revision: commit }))
      listed.set(file.path, file);
    const absent = paths.filter((path) => !listed.has(path));
    if (absent.length > 0) throw new Error(`it has no ${absent.join(' or ')}`);

    await mkdir(folder, { recursive: true });
    const unlock = await waitForLock(folder);
    try {
      for (const path of paths.filter((path) => !existsSync(join(folder, path))))
        await this.downloadWhole(commit, listed.get(path)!, join(folder, path));
    } finally {
      await unlock().catch(() => undefined);
    }
  }

  /** Resumes what an earlier attempt or process left, and gives the file its name only when its checksum holds. */
  private async downloadWhole(commit: string, file: ListFileEntry, path: string): Promise<void> {
    const partial = `${path}.incomplete`;
    let [most, fruitless] = [sizeOf(partial), 0];
    for (; ; await sleep(PAUSE_MS)) {
      try {
        if (sizeOf(partial) < file.size) await this.appendRest(commit, file, partial);
        if (await isIntact(partial, file)) return await rename(partial, path);
        await rm(partial);
        throw new Error(`${file.path} does not match its checksum`);
      } catch (error) {
        if (sizeOf(partial) > most) [most, fruitless] = [sizeOf(partial), 0];
        // The hub's library reports a failed request as a bare string.
        else if (++fruitless === MAX_FRUITLESS_ATTEMPTS)
          throw error instanceof Error ? error : new Error(String(error));
      }
    }
  }

  private async appendRest(commit: string, { path, size }: ListFileEntry, partial: string): Promise<void> {
    const url = `${this.access.hubUrl}/${this.name}/resolve/${commit}/${path}`;
    // Given the listing's facts, the library asks for no ETag, which some mirrors leave out.
    const downloadInfo = { url, size, etag: commit };
    const blob = await downloadFile({ ...this.access, repo: this.name, path, downloadInfo });
    let received = sizeOf(partial);
    const bar = new SingleBar({
      format: `${this.name} ${path} {bar} {value}/{total} MB`,
      noTTYOutput: true,
      notTTYSchedule: 10_000,
    });
    bar.start(megabytes(size), megabytes(received));
    const rest = Readable.fromWeb(blob!.slice(received).stream()).map((chunk: Buffer) => {
      bar.update(megabytes((received += chunk.length)));
      return chunk;
    });
    await pipeline(rest, createWriteStream(partial, { flags: 'a' })).finally(() => bar.stop());
  }
}
