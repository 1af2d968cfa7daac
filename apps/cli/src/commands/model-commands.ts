import type { Command } from 'commander';
import { addBenchCommand } from './bench.js';
import { addEvalCommand } from './eval.js';
import { addHarvestCommand } from './harvest.js';
import { addTrainCommand } from './train.js';

export function addModelCommands(program: Command): void {
  addTrainCommand(program);
  addEvalCommand(program);
  addHarvestCommand(program);
  addBenchCommand(program);
}
