/** One record of a file, before it is read as a post. `place` is what a message calls it: "line 12". */
export type Entry = { place: string } & (
  | { value: unknown; warning?: string; /** A table's header. */ names?: string[] }
  | { error: string }
  | { skipped: string; noun: 'record' | 'sheet' }
);

/** A fault that stops the rest of a file from being read. */
export class FileError extends Error {}

/** The file lacks a column that a flag names, or any text. */
export class FlagError extends FileError {}

/** No post comes near this, so a longer line or row is refused before it fills the memory. */
export const MAX_RECORD_LENGTH = 16 * 1024 * 1024;
