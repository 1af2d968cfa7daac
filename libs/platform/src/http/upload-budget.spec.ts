import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Upload, UploadBudget } from './upload-budget.js';

const MB = 2 ** 20;
let budget;

function start(megabytes) {
  const upload = new Upload();
  budget.hold(upload, megabytes * MB);
  vi.advanceTimersByTime(1000);
  return upload;
}
const aborted = (uploads) => uploads.map(({ signal }) => signal.aborted);

beforeEach(() => {
  vi.useFakeTimers();
  budget = new UploadBudget();
});
afterEach(() => vi.useRealTimers());

it('makes room by refusing the upload that has held the most for the longest', () => {
  const uploads = [0.1, 15, 15, 15, 15, 15, 15, 16].map(start);
  expect(aborted(uploads)).toEqual([false, true, false, false, false, false, false, false]);
  expect(() => budget.hold(uploads[1], 1)).toThrow(/send this one again/);
});

it('keeps finished uploads until they are released, and lets small ones in meanwhile', () => {
  const uploads = [16, 16, 16, 16, 16, 16].map(start);
  for (const upload of uploads) budget.finish(upload);
  expect(() => start(2)).toThrow(/send this one again/);
  uploads.push(start(1));
  budget.release(uploads[0]);
  uploads.push(start(15));
  expect(aborted(uploads)).not.toContain(true);
});
