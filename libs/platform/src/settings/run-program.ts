import type { Command } from 'commander';

/** Commander repeats an unknown `--flag=value` whole, and the value may be a secret. */
function hideValues(command: Command): void {
  command.configureOutput({
    outputError: (text, write) => write(text.replace(/(unknown option '[^=']*)=[^]*'/, "$1'")),
  });
  command.commands.forEach(hideValues);
}

/** Runs the command line. A failure is one message on stderr, or its whole stack under ZHAIYAO_DEBUG. */
export async function runProgram(program: Command): Promise<void> {
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));
  hideValues(program);
  try {
    await program.parseAsync();
  } catch (error) {
    console.error(process.env.ZHAIYAO_DEBUG ? error : `zhaiyao: ${(error as Error).message}`);
    process.exit(1);
  }
}
