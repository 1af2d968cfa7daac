#!/usr/bin/env node
import { Command } from 'commander';
import { addFileCommands } from './commands/file-commands.js';
import { addModelCommands } from './commands/model-commands.js';
import { addServiceCommands } from './commands/service-commands.js';

const program = new Command('zhaiyao').description('Live summaries of Chinese social-media feeds');
addServiceCommands(program);
addFileCommands(program);
addModelCommands(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  console.error(process.env.ZHAIYAO_DEBUG ? error : `zhaiyao: ${(error as Error).message}`);
  process.exit(1);
}
