import type { Command } from 'commander';
import { addTrainCommand } from './train.js';

export function addModelCommands(program: Command): void {
  addTrainCommand(program);
}
