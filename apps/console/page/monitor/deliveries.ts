import type { Alert, Channel, Delivery } from '../../../../libs/contracts/src/watches.js';
import { type Child, element, keyed } from '../dom.js';
import { serverMessage } from '../failure.js';
import { shownTime, text } from '../language.js';
import { link } from '../navigation.js';
import { citation } from '../post/citation.js';
import { counts } from './story-parts.js';

const stateOf = ({ state, error }: Delivery): Delivery['state'] | 'retrying' =>
  state === 'waiting' && error ? 'retrying' : state;
const reasonOf = (error: string | null): Child => error && serverMessage(error, text('why'));

export function deliveryLine(delivery: Delivery): HTMLElement {
  const state = stateOf(delivery);
  return element(
    `div.delivery.is-${state}`,
    {},
    element('span', {}, text(`${state}Delivery`, delivery.channel)),
    reasonOf(delivery.error),
  );
}

export function alertRow(alert: Alert): HTMLElement {
  const reason = element(`span.badge.${alert.reason}`, {}, text(`${alert.reason}Alert`));
  const denial =
    alert.denial &&
    citation(`denial ${alert.id}`, alert.denial, element('span.badge.denial', {}, text('denialEvent')));
  const foot = element(
    'div.alert-foot',
    {},
    element('span', {}, text('raisedAt', shownTime(alert.raised_at))),
    keyed(`story ${alert.id}`, link('', { story: String(alert.story_id) }, text('itsStory'))),
    ...alert.deliveries.map(deliveryLine),
  );
  return element(
    'li',
    {},
    citation(`alert ${alert.id}`, alert, reason, counts(alert)),
    denial && element('div.others', {}, denial),
    foot,
  );
}

export function channelRow({
  name,
  kind,
  waiting,
  failures,
  given_up: givenUp,
  error,
  sent_at: sentAt,
}: Channel): HTMLElement {
  const facts = [
    text(kind),
    failures > 0 && text('failures', failures),
    givenUp > 0 && text('givenUp', givenUp),
    waiting > 0 && text('waitingMessages', waiting),
    sentAt ? text('lastSent', shownTime(sentAt)) : text('neverSent'),
  ];
  return element(
    error ? 'li.failing' : 'li',
    {},
    element('b', {}, name),
    element('span', {}, facts.filter(Boolean).join(' · ')),
    reasonOf(error),
  );
}
