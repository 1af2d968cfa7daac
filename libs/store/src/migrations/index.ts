import { InitialSchema } from './001-initial.js';
import { Titles } from './002-titles.js';

export const MIGRATIONS = [InitialSchema, Titles];
