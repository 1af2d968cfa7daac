import type { Preview } from '../../src/answers.js';
import { send } from '../api.js';
import { byId, type Child, element, field, fill, placeholders, whileBusy } from '../dom.js';
import { failure } from '../failure.js';
import { onLanguage, text } from '../language.js';
import { lattice } from './lattice.js';
import { trace } from './trace.js';

const EXAMPLE =
  '【#图书馆开到半夜#】记者今天从市文旅局获悉，下月起，全市12家公共图书馆将延长开放时间至24点，并新增800个夜间自习座位。' +
  '市民凭身份证即可免费入馆，无需提前预约。[鼓掌] http://t.cn/example';

let outcome = (): Child[] => [];

function show(draw = outcome): void {
  outcome = draw;
  fill(byId('preview-result'), ...draw());
}

function explained(preview: Preview): Child[] {
  // The model reads a lattice only to write a line.
  if (preview.method !== 'lccn') return [trace(preview)];
  return [
    trace(preview),
    element('h2', {}, text('lattice')),
    element('p.legend', {}, text('latticeNote')),
    lattice(preview.lattice, preview.pieces),
  ];
}

async function summarize(post: string): Promise<void> {
  show(() => placeholders(2));
  await send<Preview>('POST', 'v1/preview', { text: post }).then(
    (preview) => show(() => explained(preview)),
    (error: unknown) => show(() => [failure(error)]),
  );
}

export function setUpPreview(): void {
  const form = byId<HTMLFormElement>('paste');
  form.onsubmit = (event) => {
    event.preventDefault();
    void whileBusy(byId('summarize'), () => summarize(field(form, 'text').value));
  };
  onLanguage(() => show());
  byId('example').onclick = () => {
    field(form, 'text').value = EXAMPLE;
    form.requestSubmit();
  };
}
