import { existsSync } from 'node:fs';
import { z } from 'zod';

const SASL_MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512'] as const;
const BROKERS = /^\s*[^\s,/]+:\d+\s*(,\s*[^\s,/]+:\d+\s*)*$/;

const pemFile = (description: string, env: string): z.ZodOptional<z.ZodString> =>
  z.string().refine(existsSync, 'no such file').optional().meta({ value: 'file', description, env });

/** The settings of every command that talks to Kafka. */
export const kafkaSettings = {
  kafkaBrokers: z.string().regex(BROKERS, 'expected host:port, or several joined by commas').optional().meta({
    value: 'host:port,...',
    env: 'KAFKA_BROKERS',
    description: 'Kafka brokers, in place of the embedded log',
  }),
  kafkaPrefix: z
    .string()
    .regex(/^[\w.-]{0,200}$/, 'expected letters, digits, ".", "_" and "-"')
    .default('zhaiyao.')
    .meta({ value: 'text', env: 'KAFKA_PREFIX', description: 'goes before each topic and group name' }),
  kafkaPartitions: z.coerce.number().int().min(1).max(10_000).default(6).meta({
    value: 'n',
    env: 'KAFKA_PARTITIONS',
    description: 'partitions of a new topic: the most processes of one app that can share its work',
  }),
  kafkaReplication: z.coerce.number().int().min(1).max(100).optional().meta({
    value: 'n',
    env: 'KAFKA_REPLICATION',
    description: 'copies of a new topic; when absent, one on each broker up to 3, once those listed are up',
  }),
  kafkaRetentionHours: z.coerce.number().positive().max(1e6).optional().meta({
    value: 'hours',
    env: 'KAFKA_RETENTION_HOURS',
    description:
      'how long our topics keep messages that have been read; when absent, as before, or 168 if new',
  }),
  kafkaSessionTimeout: z.coerce.number().min(1).max(1800).default(15).meta({
    value: 'seconds',
    env: 'KAFKA_SESSION_TIMEOUT',
    description: "how long a killed process keeps its partitions; brokers' own minimum is 6",
  }),
  kafkaTls: z.union([z.boolean(), z.stringbool()], 'expected true or false').default(false).meta({
    env: 'KAFKA_TLS',
    description:
      "use TLS, trusting Node's own authorities (not the system's) and NODE_EXTRA_CA_CERTS; a certificate file implies it",
  }),
  kafkaTlsCa: pemFile("the brokers' certificate authority, in PEM, in place of Node's own", 'KAFKA_TLS_CA'),
  kafkaTlsCert: pemFile('a client certificate, in PEM', 'KAFKA_TLS_CERT'),
  kafkaTlsKey: pemFile("the client certificate's key, in PEM", 'KAFKA_TLS_KEY'),
  kafkaSaslMechanism: z
    .string()
    .toLowerCase()
    .pipe(z.enum(SASL_MECHANISMS))
    .optional()
    .meta({ value: 'name', env: 'KAFKA_SASL_MECHANISM', description: `${SASL_MECHANISMS.join(', ')}` }),
  kafkaSaslUsername: z
    .string()
    .optional()
    .meta({ value: 'name', env: 'KAFKA_SASL_USERNAME', description: 'the SASL user' }),
  kafkaSaslPassword: z.string().optional().meta({
    value: 'text',
    env: 'KAFKA_SASL_PASSWORD',
    description: "the SASL user's password; prefer the variable, which other users cannot see",
  }),
};

export type KafkaSettings = z.output<z.ZodObject<typeof kafkaSettings>>;
