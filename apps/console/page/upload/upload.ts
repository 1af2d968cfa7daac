import type { FilePreview } from '../../src/answers.js';
import { address, ApiError, respond } from '../api.js';
import { button, byId, type Child, element, field, fill, keyed, placeholders } from '../dom.js';
import { failure } from '../failure.js';
import { currentFilter } from '../filter.js';
import { onLanguage, text } from '../language.js';
import { go, link } from '../navigation.js';
import { keepingPlace } from '../place.js';
import { filePreview } from './file-preview.js';
import { runImport, type Tally } from './import-run.js';

/** The server's limit on a request. */
const MOST_BYTES = 16 * 1024 * 1024;
const OUTCOMES = ['new', 'unchanged', 'revised', 'deleted', 'uncounted', 'renamed'] as const;

const form = byId<HTMLFormElement>('import-options');
const picker = byId<HTMLInputElement>('file');
const fields = form.querySelector('fieldset')!;

/** The file in hand. Another file, or other options, make a new one. */
interface Job {
  file: File;
  preview?: FilePreview;
  tally?: Tally;
  isRunning?: boolean;
  error?: unknown;
}
let job: Job | undefined;

/** Once all its posts are accepted, an import needs the page no more. */
const isSending = (): boolean => Boolean(job?.isRunning && job.tally!.accepted < job.tally!.total);

const addressOf = (route: string, file: File): string =>
  address(route, { name: file.name, ...(Object.fromEntries(new FormData(form)) as Record<string, string>) });

function progress(
  { total, accepted, finished, dead, counts }: Tally,
  { isRunning, error, preview }: Job,
): Child[] {
  const outcomes = [
    ...OUTCOMES.filter((name) => name === 'new' || counts[name] > 0).map((name) =>
      text(`${name}Posts`, counts[name] ?? 0),
    ),
    preview!.rejected > 0 && text('rejected', preview!.rejected),
    dead > 0 && text('deadPosts', dead),
  ];
  const stage =
    accepted < total ? text('sendingPosts', accepted, total) : text('summarizingPosts', finished, total);
  return [
    element('progress', { max: 2 * total, value: accepted + finished, ariaLabel: stage }),
    element(
      'p',
      { role: 'status' },
      element('b', {}, isRunning ? stage : text(error ? 'stoppedAt' : 'imported', accepted, total)),
    ),
    element('p.outcomes', {}, outcomes.filter(Boolean).join(' · ')),
  ];
}

function head(current: Job, { posts, format, layout, fault }: FilePreview): HTMLElement {
  const { tally, isRunning, error } = current;
  const isDone = tally && !isRunning && !error;
  const action = isDone
    ? link('.button.primary', { view: 'stories', period: 'all' }, text('seeStories'))
    : !isRunning &&
      !fault &&
      posts > 0 &&
      button('.primary', () => void start(current), text('importPosts', posts));
  const about = [format?.toUpperCase(), layout, text('postCount', posts)].filter(Boolean).join(' · ');
  return element(
    'header',
    {},
    element('div', {}, element('h3', {}, current.file.name), element('p.legend', {}, about)),
    action && keyed('action', action),
  );
}

function draw(): void {
  const result = byId('import-result');
  if (!job) return;
  const { preview, tally, error } = job;
  form.hidden = false;
  [picker.disabled, fields.disabled] = [isSending(), Boolean(job.isRunning)];
  const top = [
    preview && head(job, preview),
    ...(tally && (job.isRunning || tally.accepted > 0) ? progress(tally, job) : []),
    error ? failure(error) : null,
  ];
  const rest = preview ? filePreview(preview) : error ? [] : placeholders(2);
  keepingPlace(result, () => fill(result, ...top.map((part) => part ?? null), ...rest));
}

async function look(file: File): Promise<void> {
  const current: Job = (job = { file });
  draw();
  try {
    if (file.size > MOST_BYTES)
      throw new ApiError('the file is larger than the limit of 16 MB: use `zhaiyao import`', 413);
    const response = await respond(addressOf('v1/imports/preview', file), { method: 'POST', body: file });
    const preview = (current.preview = (await response.json()) as FilePreview);
    const names = new Set([...preview.columns.map(({ column }) => column), ...preview.unused]);
    if (names.size > 0) fill(byId('columns'), ...[...names].map((name) => new Option(name)));
    if (preview.fault) byId<HTMLDetailsElement>('import-settings').open = true;
  } catch (error) {
    current.error = error;
  }
  draw();
}

async function start(current: Job): Promise<void> {
  const url = addressOf('v1/imports', current.file);
  const tally = { total: current.preview!.posts, accepted: 0, finished: 0, dead: 0, counts: {} };
  Object.assign(current, { tally, isRunning: true, error: undefined });
  draw();
  await runImport(url, current.file, tally, draw).catch((error: unknown) => (current.error = error));
  if (current.error instanceof ApiError && current.error.status === 409)
    byId<HTMLDetailsElement>('import-settings').open = true;
  current.isRunning = false;
  draw();
}

/** The columns and the encoding of one file say nothing of the next. */
function take(file: File | undefined): void {
  if (!file || picker.matches(':disabled')) return;
  const source = field(form, 'source').value;
  form.reset();
  field(form, 'source').value = source;
  void look(file);
}

export function setUpUpload(): void {
  picker.onchange = () => {
    take(picker.files?.[0]);
    // Or else choosing the same file again, once it is mended, would be no change.
    picker.value = '';
  };
  form.onchange = () => job && void look(job.file);
  form.onsubmit = (event) => event.preventDefault();
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false;
  addEventListener('dragover', (event) => hasFiles(event) && event.preventDefault());
  addEventListener('drop', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    go({ view: 'import', ...currentFilter() });
    const { files } = event.dataTransfer!;
    if (files.length === 1) return take(files[0]);
    if (!picker.matches(':disabled'))
      fill(byId('import-result'), element('div.failure', { role: 'alert' }, text('oneFile')));
  });
  addEventListener('beforeunload', (event) => {
    if (isSending()) event.preventDefault();
  });
  onLanguage(draw);
}
