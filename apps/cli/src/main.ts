#!/usr/bin/env node
import { Command } from 'commander';
import { runProgram } from '#platform/settings';
import { addFileCommands } from './commands/file-commands.js';
import { addModelCommands } from './commands/model-commands.js';
import { addServeCommand } from './commands/serve.js';
import { addServiceCommands } from './commands/service-commands.js';
import { addSqlCommand } from './commands/sql.js';
import { addWatchCommands } from './commands/watch.js';
import { addVersionOption } from './version.js';

const program = new Command('zhaiyao').description('Live summaries of Chinese social-media feeds');
await addVersionOption(program);
addServeCommand(program);
addSqlCommand(program);
addServiceCommands(program);
addWatchCommands(program);
addFileCommands(program);
addModelCommands(program);

await runProgram(program);
