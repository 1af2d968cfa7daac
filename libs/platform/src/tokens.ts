/** Inject these with `@Inject(...)`. TypeORM's `DataSource` and the store's repositories go by their classes. */
export const BUS = Symbol('Bus');
/** A pino `Logger`. */
export const LOG = Symbol('Logger');
