export { SearchRepository as SummaryQueries } from '#store';
