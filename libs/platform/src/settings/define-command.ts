import { type Command, Option } from 'commander';
import { z } from 'zod';

/** What a setting's schema may say of itself through `.meta()`. */
interface SettingMeta {
  description?: string;
  /** The value's name in the help. A setting without one is a switch. */
  value?: string;
  /** The variable's name, when it is not ZHAIYAO_ and the flag's name. */
  env?: string;
  repeatable?: boolean;
}

export interface CommandDefinition<Shape extends z.ZodRawShape> {
  /** The name and arguments, as in `import <file...>`. */
  usage: string;
  description: string;
  settings: Shape;
  run(settings: z.output<z.ZodObject<Shape>>, args: string[]): Promise<void>;
}

/** On as a bare flag; its variable takes true or false. */
export function switchSetting(description: string): z.ZodType<boolean> {
  return z
    .union([z.boolean(), z.stringbool()], 'expected true or false')
    .default(false)
    .meta({ description });
}

const flagOf = (key: string): string => key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
const metaOf = (schema: z.core.$ZodType): SettingMeta => z.globalRegistry.get(schema) ?? {};
const variableOf = (key: string, meta: SettingMeta): string =>
  meta.env ?? `ZHAIYAO_${flagOf(key).replaceAll('-', '_').toUpperCase()}`;

function optionFor(key: string, schema: z.core.$ZodType): Option {
  const meta = metaOf(schema);
  const fallback: unknown = z.safeParse(schema, undefined).data;
  const shown = typeof fallback === 'string' || typeof fallback === 'number' ? `default: ${fallback}, ` : '';
  const option = new Option(
    `--${flagOf(key)}${meta.value ? ` <${meta.value}>` : ''}`,
    `${meta.description} (${shown}env: ${variableOf(key, meta)})`,
  );
  return meta.repeatable ? option.argParser((value, all: string[] = []) => [...all, value]) : option;
}

function parseSettings<Shape extends z.ZodRawShape>(
  shape: Shape,
  flags: Record<string, unknown>,
): z.output<z.ZodObject<Shape>> {
  const given = Object.entries(shape).map(([key, schema]) => {
    const meta = metaOf(schema);
    const variable = process.env[variableOf(key, meta)] || undefined;
    return [key, flags[key] ?? (meta.repeatable ? variable?.split(',') : variable)];
  });
  const parsed = z.object(shape).safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => {
    const key = String(path[0]);
    return `\n  --${flagOf(key)} (${variableOf(key, metaOf(shape[key]))}): ${message}`;
  });
  throw new Error(`bad settings:${faults.join('')}`);
}

/** Makes each setting a flag and an environment variable. Returns the function that validates them together. */
export function addSettings<Shape extends z.ZodRawShape>(
  command: Command,
  shape: Shape,
): () => z.output<z.ZodObject<Shape>> {
  for (const [key, schema] of Object.entries(shape)) command.addOption(optionFor(key, schema));
  return () => parseSettings(shape, command.opts());
}

export function defineCommand<Shape extends z.ZodRawShape>(
  parent: Command,
  definition: CommandDefinition<Shape>,
): Command {
  const command = parent.command(definition.usage).description(definition.description);
  const readSettings = addSettings(command, definition.settings);
  return command.action(() => definition.run(readSettings(), command.args));
}
