import { describe } from 'vitest';
import { testBusContract } from '../bus-contract.fixture.js';
import { testBus } from './kafka.fixture.js';

describe('the bus contract on Kafka', () => testBusContract((logger) => testBus({}, logger)));
