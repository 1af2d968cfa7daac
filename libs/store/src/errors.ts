/** TypeORM copies the driver's code, a SQLSTATE or an errno name, to its own error. */
const codeOf = (error: unknown): string => String((error as { code?: string } | undefined)?.code);

const NETWORK = /^(ECONN\w+|EPIPE|ETIMEDOUT|E\w+UNREACH|ENOTFOUND|EAI_AGAIN)$/;
const SERVER = /^(08\w{3}|53\w{3}|57P0\d|58\w{3})$/;
/** pg gives these no code. */
const DROPPED = /^(Connection terminated|timeout exceeded when trying to connect)|is not queryable$/;
/** PgBouncer gives every error the code 08P01, including these, which waiting does not cure. */
const REFUSED_BY_POOLER =
  /authentication|no such (user|database)|does not exist|required|rejected|not allowed|unsupported|wrong password/;

/** Whether Postgres refused the data itself, so that trying again is useless. */
export function isDataFault(error: unknown): boolean {
  return /^(22|23|54)\w{3}$/.test(codeOf(error));
}

/** Whether the database is down, starting, full or out of reach, so that trying again may help. */
export function isUnreachable(error: unknown): boolean {
  const [code, message] = [codeOf(error), String((error as Error | undefined)?.message)];
  if (code === '08P01') return !REFUSED_BY_POOLER.test(message);
  return NETWORK.test(code) || SERVER.test(code) || DROPPED.test(message);
}
