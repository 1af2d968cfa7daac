import type { Post } from '../post.js';
import type { FileSource, Format, ReadResult } from './read-posts.js';
import { printable, ReadReport } from './read-report.js';
import type { ReaderSettings } from './settings.js';

const FIRST_POSTS = 5;
const FIRST_ERRORS = 20;
const MOST_NAMES = 200;
const PART_NAMES: Partial<Record<string, string>> = {
  quotedText: 'original',
  quotedAuthor: "original's author",
};

export interface FilePreview {
  format: Format | null;
  /** The tool that wrote the file, where its columns tell. */
  layout: string | null;
  /** Which column became which part of a post. */
  columns: { part: string; column: string }[];
  unused: string[];
  posts: number;
  rejected: number;
  first: Post[];
  /** The first records that were rejected, and why. */
  errors: string[];
  warnings: string[];
  /** Why the file could not be read to its end. */
  fault: string | null;
}

/** Reads a whole file as `import` would, and keeps only what shows how it was read. */
export async function previewFile(
  file: string | FileSource,
  settings: ReaderSettings = {},
  onBytes?: (count: number) => void,
): Promise<FilePreview> {
  const report = new ReadReport(() => {}, true);
  const layouts = new Set<string>();
  const names = new Set<string>();
  const columns = new Map<string, FilePreview['columns'][number]>();
  const errors: string[] = [];
  const first: Post[] = [];
  let format: Format | null = null;
  let posts = 0;

  function onResult({ place, error, origin }: ReadResult): void {
    if (error && errors.length < FIRST_ERRORS) errors.push(printable(`${place}: ${error}`));
    if (origin?.layout) layouts.add(origin.layout);
    for (const name of origin?.names ?? []) if (name && names.size < MOST_NAMES) names.add(name);
    for (const [part, column] of Object.entries(origin?.used ?? {})) {
      if (column && columns.size < MOST_NAMES)
        columns.set(`${part} ${column}`, { part: PART_NAMES[part] ?? part, column });
    }
  }
  for await (const { post } of report.read([file], settings, {
    onBytes,
    onResult,
    onFormat: (told) => (format = told),
  })) {
    if (posts++ < FIRST_POSTS) first.push(post);
  }
  const used = [...columns.values()];
  return {
    format,
    layout: [...layouts].join(', ') || null,
    columns: used,
    unused: [...names].filter(
      (name) => !used.some(({ column }) => column === name || column.startsWith(`${name}.`)),
    ),
    posts,
    rejected: report.rejected,
    first,
    errors,
    warnings: report.warnings,
    fault: report.faults.at(0) ?? null,
  };
}
