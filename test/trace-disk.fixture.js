// Loaded into each thread of a server: notes its writes, syncs and answers in the file DISK_TRACE, in their order.
import { Buffer } from 'node:buffer';
import fs from 'node:fs';
import { ServerResponse } from 'node:http';
import { syncBuiltinESMExports } from 'node:module';
import process from 'node:process';
import { setTimeout } from 'node:timers/promises';

const { openSync, writeSync, fsyncSync, renameSync } = fs;
const { open, rename } = fs.promises;
const { writeHead } = ServerResponse.prototype;
const trace = openSync(process.env.DISK_TRACE, 'a');
const note = (...event) => writeSync(trace, `${JSON.stringify(event)}\n`);
const paths = new Map();

fs.openSync = (path, ...rest) => {
  const fd = openSync(path, ...rest);
  paths.set(fd, String(path));
  return fd;
};
fs.writeSync = (fd, memory, offset, length, ...rest) => {
  const written = writeSync(fd, memory, offset, length, ...rest);
  if (paths.get(fd)?.includes('/postgres/')) {
    const bytes = Buffer.from(memory.buffer, memory.byteOffset + offset, length);
    const marks = [...new Set(bytes.toString('latin1').match(/mark\d+x/g))];
    if (bytes.some(Boolean)) note('write', paths.get(fd), marks);
  }
  return written;
};
fs.fsyncSync = (fd) => {
  fsyncSync(fd);
  note('synced', paths.get(fd));
};
fs.renameSync = (from, to) => (renameSync(from, to), note('rename', to));
fs.promises.rename = (from, to) => rename(from, to).then(() => note('rename', to));
fs.promises.open = async (path, ...rest) => {
  const file = await open(path, ...rest);
  const sync = file.sync.bind(file);
  file.sync = async () => {
    note('syncing', path);
    // A slow disk, so that an answer that does not wait comes first.
    await Promise.all([sync(), path.includes('/postgres/') && setTimeout(100)]);
    note('synced in background', path);
  };
  return file;
};
ServerResponse.prototype.writeHead = function (status, ...rest) {
  note('answer', status, this.req.headers['x-mark']);
  return writeHead.call(this, status, ...rest);
};
syncBuiltinESMExports();
