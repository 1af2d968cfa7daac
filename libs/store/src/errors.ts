/** TypeORM copies the driver's code, a SQLSTATE or an errno name, to its own error. */
const codeOf = (error: unknown): string => String((error as { code?: string } | undefined)?.code);

/** Whether Postgres refused the data itself, so that trying again is useless. */
export function isDataFault(error: unknown): boolean {
  return /^(22|23|54)\w{3}$/.test(codeOf(error));
}

/** Whether the database is down, starting, full or out of reach, so that trying again may help. */
export function isUnreachable(error: unknown): boolean {
  const network = /^(ECONN\w+|EPIPE|ETIMEDOUT|E\w+UNREACH|ENOTFOUND|EAI_AGAIN)$/;
  const server = /^(08\w{3}|53\w{3}|57P0\d)$/;
  // pg gives these no code.
  const dropped = /^(Connection terminated|timeout exceeded when trying to connect)/;
  return network.test(codeOf(error)) || server.test(codeOf(error)) || dropped.test((error as Error).message);
}
