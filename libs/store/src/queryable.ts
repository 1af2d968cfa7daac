/** A transaction, or the pool. The embedded database has one session: inside a transaction, query only through it. */
export interface Queryable {
  query<Rows>(sql: string, parameters?: unknown[]): Promise<Rows>;
}
