import { availableParallelism, cpus } from 'node:os';
import { lengthOf, openSegmenters, tokenCount } from '#lattice';
import { readConfig } from '#lccn';
import { ReadReport } from '#posts';
import {
  describeModel,
  openSelector,
  type PreparedPost,
  preparePost,
  type SelectedPost,
  type Summary,
  type WithText,
} from '#summarize';
import type { BenchSettings } from './settings.js';
import { type BenchServer, openServer } from './bench-server.js';
import { type BenchPost, EngineBench } from './engine-bench.js';
import { profileEngine } from './engine-profile.js';
import { latencyAgainstLoad, promptLoad, soak } from './load-tests.js';
import { median, type Memory, memoryOf, rounded, secondsOf, spread } from './measures.js';
import { type Peer, PRECISIONS, startPeer } from './peer.js';
import { PipelineBench } from './pipeline-bench.js';

const LONE_POSTS = 30;
/** What runs on one core, or without batches, gets one post in this many. */
const SLOW_SAMPLE = 3;
const SELECTOR_BATCH = 16;

interface Workload {
  texts: string[];
  posts: BenchPost[];
  stageSeconds: Record<string, number>;
}

interface Contenders {
  batched: EngineBench;
  /** The same workers, each with batches of one. */
  unbatched: EngineBench;
  /** One engine with all the cores, and batches of one. */
  threaded: EngineBench;
  pipeline: PipelineBench;
  peer?: Peer;
}

const sampleOf = (posts: BenchPost[]): BenchPost[] => posts.filter((_, post) => post % SLOW_SAMPLE === 0);

async function readWorkload(file: string, settings: BenchSettings): Promise<Workload> {
  const distinct = new Set<string>();
  for await (const { post } of new ReadReport().read([file], {})) distinct.add(post.text);
  if (distinct.size === 0) throw new Error(`${file} holds no posts`);
  const texts = [...distinct];
  const [segmenters, selector] = [
    await openSegmenters(settings),
    await openSelector({ ...settings, threads: 1 }),
  ];
  let prepared: WithText<PreparedPost>[] = [];
  const posts: SelectedPost[] = [];
  const stageSeconds = {
    segmenter: await secondsOf(
      () => (prepared = texts.map((text) => ({ ...preparePost({ text }, segmenters), post: { text } }))),
    ),
    selector: await secondsOf(async () => {
      while (posts.length < texts.length)
        posts.push(...(await selector.select(prepared.slice(posts.length, posts.length + SELECTOR_BATCH))));
    }),
  };
  return { texts, posts: posts.map((post, place) => ({ ...prepared[place], ...post })), stageSeconds };
}

async function openPeer(
  settings: BenchSettings,
  posts: SelectedPost[],
  summaries: Summary[],
): Promise<Peer | undefined> {
  if (!settings.peer) return undefined;
  const { shape, search } = await readConfig((await describeModel(settings.model)).folder);
  const decoded = summaries.flatMap(({ method, summary }, post): [number, number][] =>
    method === 'lccn' ? [[tokenCount(posts[post].lattice), lengthOf(summary) + 1]] : [],
  );
  return startPeer(settings.peer, {
    shape,
    beam: settings.beam ?? search.beam,
    cores: availableParallelism(),
    posts: decoded,
  });
}

/** Posts a second of each contender, one after the other, so that a slow minute slows them all. */
async function runRound(
  { batched, unbatched, threaded, pipeline, peer }: Contenders,
  { texts, posts }: Workload,
): Promise<Record<string, number>> {
  const rates: Record<string, number> = { engine: await batched.postsPerSecond(posts) };
  if (peer)
    for (const precision of PRECISIONS)
      rates[`ctranslate2_${precision}`] = posts.length / (await peer.seconds(precision));
  const sample = sampleOf(posts);
  rates.engine_unbatched = await unbatched.postsPerSecond(sample);
  // Whether a lone post is faster on one core or on all depends on the model's size.
  rates.engine_single = Math.max(
    await batched.lonePostsPerSecond(sample),
    await threaded.postsPerSecond(sample),
  );
  rates.pipeline = texts.length / (await pipeline.secondsFor(texts));
  return rates;
}

async function loneLatencies(
  { batched, pipeline }: Contenders,
  { texts, posts }: Workload,
): Promise<Record<'engine' | 'pipeline', number[]>> {
  const latencies = { engine: [] as number[], pipeline: [] as number[] };
  for (let post = 0; post < Math.min(LONE_POSTS, posts.length); post++) {
    latencies.engine.push(await batched.loneMilliseconds(posts[post]));
    latencies.pipeline.push(...(await pipeline.latenciesAt([texts[post]], 1)));
  }
  return latencies;
}

/** Samples the server's memory until it is asked for the peak. */
function watchMemory({ pid }: BenchServer): () => Memory | undefined {
  if (!pid) return () => undefined;
  const samples = [memoryOf(pid)];
  const timer = setInterval(() => samples.push(memoryOf(pid)), 2000).unref();
  return () => {
    clearInterval(timer);
    const peak = (name: keyof Memory): number => Math.max(...samples.map((sample) => sample[name]));
    return { total: peak('total'), largest_worker: peak('largest_worker') };
  };
}

async function measure(
  contenders: Contenders,
  workload: Workload,
  server: BenchServer,
  settings: BenchSettings,
): Promise<object> {
  const { batched, pipeline, peer } = contenders;
  const { texts } = workload;
  const peakMemory = watchMemory(server);
  const rounds: Record<string, number>[] = [];
  while (rounds.length < settings.rounds) {
    console.error(`round ${rounds.length + 1} of ${settings.rounds}`);
    rounds.push(await runRound(contenders, workload));
  }
  const stageSeconds = { ...workload.stageSeconds, summarizer: median(batched.inferenceSeconds) };
  const lone = await loneLatencies(contenders, workload);
  const rate = (name: string): number => median(rounds.map((round) => round[name]));
  const ratio = (over: string, under: string): number =>
    median(rounds.map((round) => round[over] / round[under]));
  const loads = settings.plot && (await latencyAgainstLoad(pipeline, texts, rate('pipeline'), settings.plot));

  return {
    posts: texts.length,
    posts_per_second: Object.fromEntries(Object.keys(rounds[0]).map((name) => [name, rate(name)])),
    lone_latency_ms: { engine: spread(lone.engine), pipeline: spread(lone.pipeline) },
    stage_ms_per_post: Object.fromEntries(
      Object.entries(stageSeconds).map(([stage, seconds]) => [
        stage,
        rounded((1000 * seconds) / texts.length),
      ]),
    ),
    summarizer_ms_per_post: await profileEngine(sampleOf(workload.posts), settings),
    peak_memory_mb: peakMemory() ?? null,
    ratios: {
      ...(peer &&
        Object.fromEntries(
          PRECISIONS.map((precision) => [
            `vs_ctranslate2_${precision}`,
            ratio('engine', `ctranslate2_${precision}`),
          ]),
        )),
      batched_vs_single: ratio('engine', 'engine_single'),
      batched_vs_unbatched_workers: ratio('engine', 'engine_unbatched'),
      pipeline_vs_engine: ratio('pipeline', 'engine'),
      idle_latency_vs_engine: rounded(median(lone.pipeline) / median(lone.engine)),
      ...(loads && { single_requests_vs_bulk: promptLoad(loads) }),
    },
    ...(peer && { peer: peer.settings }),
    ...(loads && { latency_ms_under_load: loads }),
    ...(settings.soak && { soak: await soak(pipeline, texts, settings.soak, server.pid) }),
  };
}

export async function bench(file: string, settings: BenchSettings): Promise<object> {
  const workload = await readWorkload(file, settings);
  const opened: { close(): unknown }[] = [];
  const own = <Resource extends { close(): unknown } | undefined>(resource: Resource): Resource => {
    if (resource) opened.push(resource);
    return resource;
  };
  try {
    const batched = own(await EngineBench.open(settings));
    const unbatched = own(await EngineBench.open({ ...settings, batchPosts: 1 }));
    const threaded = own(
      await EngineBench.open({ ...settings, batchPosts: 1, workers: 1, threads: availableParallelism() }),
    );
    const server = own(await openServer(settings));
    const pipeline = new PipelineBench(server);
    console.error('warming up');
    const summaries = await batched.summarizeAll(workload.posts);
    for (const slow of [unbatched, threaded]) await slow.summarizeAll(workload.posts.slice(0, 80));
    await pipeline.secondsFor(workload.texts);
    const peer = own(await openPeer(settings, workload.posts, summaries));

    const [{ modelVersion, search, selector }] = summaries;
    const { engine, device } = settings;
    const machine = `${availableParallelism()} cores of ${cpus()[0].model}`;
    const figures = await measure(
      { batched, unbatched, threaded, pipeline, peer },
      workload,
      server,
      settings,
    );
    return { model: modelVersion, engine, device, selector, beam: search.beam, machine, ...figures };
  } finally {
    for (const resource of opened) await resource.close();
  }
}
