import { createRequire } from 'node:module';
import type { Command } from 'commander';

const FLAGS = ['-V', '--version'];

async function versions(): Promise<string> {
  const { version } = createRequire(import.meta.url)('#package.json') as { version: string };
  const model = await (await import('#summarize')).describeModel();
  return `zhaiyao ${version}\nmodel ${model.version}`;
}

/** A model's version is a hash of its files, so it is worked out only when asked for. */
export async function addVersionOption(program: Command): Promise<void> {
  const asked = process.argv.some((argument) => FLAGS.includes(argument));
  program.version(
    asked ? await versions() : '',
    FLAGS.join(', '),
    "print the package's and the default model's version",
  );
}
