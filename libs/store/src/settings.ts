import { z } from 'zod';

/** Where the summaries are: in a PostgreSQL server if one is named, or else in the data folder. */
export const storeSettings = {
  data: z
    .string()
    .min(1)
    .default('zhaiyao-data')
    .meta({ value: 'dir', description: 'folder of the embedded database' }),
  databaseUrl: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'expected postgres://USER:PASSWORD@HOST:PORT/DATABASE')
    .optional()
    .meta({
      value: 'url',
      env: 'DATABASE_URL',
      description: 'PostgreSQL server; for TLS, add ?sslmode=verify-full and, if need be, &sslrootcert=FILE',
    }),
};

export type StoreSettings = z.output<z.ZodObject<typeof storeSettings>>;
