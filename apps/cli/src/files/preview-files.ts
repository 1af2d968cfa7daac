import { countOf, type FilePreview, type Post, previewFile, printable, type ReaderSettings } from '#posts';
import { Progress, totalBytes } from './progress.js';

const SHOWN_CHARACTERS = 60;
const BEIJING = new Intl.DateTimeFormat('sv', {
  timeZone: 'Etc/GMT-8',
  dateStyle: 'short',
  timeStyle: 'short',
});

function linesOfPost({ source, id, created_at, author, headline, text }: Post): string[] {
  const date = created_at ? BEIJING.format(new Date(created_at)) : 'no date';
  const characters = [...text];
  const start =
    characters.slice(0, SHOWN_CHARACTERS).join('') + (characters.length > SHOWN_CHARACTERS ? '…' : '');
  return [
    `  ${source}/${id}  ${date}  ${author ?? 'no author'}`,
    ...(headline ? [`    headline: ${headline}`] : []),
    `    ${start}`,
  ];
}

function linesOf(path: string, preview: FilePreview): string[] {
  const { format, layout, columns, unused, posts, rejected, first, errors, warnings, fault } = preview;
  const width = Math.max(...columns.map(({ part }) => part.length), 'unused'.length);
  const counts = `${countOf(posts, 'post')}, ${rejected} rejected`;
  return [
    `${path}: ${[format, layout, counts].filter(Boolean).join(', ')}`,
    ...columns.map(({ part, column }) => `  ${part.padEnd(width)}  <- ${column}`),
    ...(unused.length > 0 ? [`  ${'unused'.padEnd(width)}     ${unused.join(', ')}`] : []),
    '',
    ...first.flatMap(linesOfPost),
    ...(first.length > 0 ? [''] : []),
    ...errors,
    ...(rejected > errors.length ? [`and ${rejected - errors.length} more are rejected`] : []),
    ...warnings.map((warning) => `warning: ${warning}`),
    ...(fault ? [fault] : []),
  ];
}

/** Shows how each file would be read, with no server. Gives whether every record would be. */
export async function previewFiles(
  paths: string[],
  settings: ReaderSettings & { json: boolean },
): Promise<boolean> {
  const progress = new Progress();
  let isWhole = true;
  for (const path of paths) {
    progress.start('reading', await totalBytes([path]));
    const preview = await previewFile(path, settings, progress.advance).finally(() => progress.stop());
    isWhole &&= preview.rejected === 0 && preview.fault === null;
    console.log(
      settings.json
        ? JSON.stringify({ file: path, ...preview })
        : linesOf(path, preview).map(printable).join('\n'),
    );
  }
  if (!settings.json) console.log('nothing was sent');
  return isWhole;
}
