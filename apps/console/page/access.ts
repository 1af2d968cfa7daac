import type { Access } from '../src/answers.js';
import { get } from './api.js';

/** With a token that only reads, what would change anything is disabled, beside a note that says why. */
export async function showAccess(): Promise<void> {
  const access = await get<Access>('v1/access').catch(() => undefined);
  if (access?.may_write !== false) return;
  document.body.dataset.access = 'read';
  for (const fields of document.querySelectorAll<HTMLFieldSetElement>('fieldset.writes'))
    fields.disabled = true;
}
