import { openSegmenters } from '#lattice';
import { openSelector, openSummarizer, preparePost } from './index.js';

export const segmenters = await openSegmenters();

/** The three stages, joined as the pipeline joins them. */
export async function openModel(model?: string) {
  const runtime = { engine: 'onnx', device: 'cpu', threads: 1, model };
  const summarizer = await openSummarizer(runtime);
  const selectors = new Map();

  async function select(inputs, name?) {
    if (!selectors.has(name)) selectors.set(name, await openSelector({ ...runtime, selector: name }));
    const posts = inputs.map((input) => (typeof input === 'string' ? { text: input } : input));
    const selected = await selectors
      .get(name)
      .select(posts.map((post) => ({ ...preparePost(post, segmenters), post })));
    return selected.map((fields, place) => ({ ...fields, post: posts[place] }));
  }
  return {
    summarizer,
    select,
    summarize: async (inputs, selector?) => summarizer.summarize(await select(inputs, selector)),
  };
}
