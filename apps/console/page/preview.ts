import { request } from './api.js';
import { byId, element, field, placeholders } from './dom.js';
import { failure, text } from './language.js';
import { lattice } from './lattice.js';
import { trace } from './trace.js';

const EXAMPLE =
  '【#图书馆开到半夜#】记者今天从市文旅局获悉，下月起，全市12家公共图书馆将延长开放时间至24点，并新增800个夜间自习座位。' +
  '市民凭身份证即可免费入馆，无需提前预约。[鼓掌] http://t.cn/example';

async function summarize(post: string): Promise<void> {
  const result = byId('preview-result');
  const submit = byId<HTMLButtonElement>('summarize');
  result.hidden = false;
  result.replaceChildren(...placeholders(2));
  submit.disabled = true;
  try {
    const options = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ text: post }),
    };
    const preview = await request('v1/preview', {}, options);
    result.replaceChildren(
      trace(preview),
      element('h2', {}, text('lattice')),
      element('p.legend', {}, text('latticeNote')),
      lattice(preview.lattice, preview.pieces),
    );
  } catch (error) {
    result.replaceChildren(element('p.failing', { role: 'alert' }, failure(error)));
  } finally {
    submit.disabled = false;
  }
}

export function setUpPreview(): void {
  const form = byId<HTMLFormElement>('paste');
  form.onsubmit = (event) => {
    event.preventDefault();
    void summarize(field(form, 'text').value);
  };
  byId('example').onclick = () => {
    field(form, 'text').value = EXAMPLE;
    form.requestSubmit();
  };
}
