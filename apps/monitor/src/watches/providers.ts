import type { Provider } from '@nestjs/common';
import { Channel } from '../channels/channel.js';
import type { ChannelSettings } from '../channels/settings.js';
import { Alerter } from './alerter.js';
import { CHANNELS, Scheduler } from './scheduler.js';
import { Sender } from './sender.js';

export const watchProviders = ({ channel }: ChannelSettings): Provider[] => [
  { provide: CHANNELS, useValue: channel.map((address) => new Channel(address)) },
  Alerter,
  Scheduler,
  Sender,
];
