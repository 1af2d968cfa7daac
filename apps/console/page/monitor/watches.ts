import type {
  Alert,
  AlertList,
  TestResult,
  Watch,
  WatchList,
} from '../../../../libs/contracts/src/watches.js';
import { address, get, send } from '../api.js';
import { button, byId, type Child, element, keyed } from '../dom.js';
import { failure, notice } from '../failure.js';
import { text } from '../language.js';
import { link } from '../navigation.js';
import { LoadedView, type View } from '../view.js';
import { alertRow, channelRow, deliveryLine } from './deliveries.js';
import { offerChannels } from './watch-form.js';

const SHOWN_ALERTS = 10;

/** The alerts are those of one watch at a time. */
type Watches = WatchList & { opened?: string; alerts: Alert[] };

const routeOf = (name: string): string => `v1/watches/${encodeURIComponent(name)}`;

export function watchesView(): View {
  let chosen: string | undefined;
  /** What stands under a watch's buttons: a question, or the outcome of an action. */
  const remarks = new Map<string, () => Child[]>();
  const testing = new Set<string>();

  function remark(name: string, draw: () => Child[]): void {
    remarks.set(name, draw);
    view.redraw();
  }

  async function load(signal: AbortSignal): Promise<Watches> {
    const list = await get<WatchList>('v1/watches', {}, signal);
    offerChannels(list.channels);
    list.items.sort((a, b) => b.created_at.localeCompare(a.created_at));
    const opened = (list.items.find(({ name }) => name === chosen) ?? list.items.at(0))?.name;
    const alerts = opened
      ? await get<AlertList>(`${routeOf(opened)}/alerts`, { limit: String(SHOWN_ALERTS) }, signal)
      : undefined;
    return { ...list, opened, alerts: alerts?.items ?? [] };
  }

  async function test(name: string): Promise<void> {
    if (testing.has(name)) return;
    testing.add(name);
    remark(name, () => [text('sending')]);
    await send<TestResult>('POST', `${routeOf(name)}/test`).then(
      ({ deliveries }) => remark(name, () => deliveries.map(deliveryLine)),
      (error: unknown) => remark(name, () => [failure(error)]),
    );
    testing.delete(name);
  }

  async function remove(name: string): Promise<void> {
    try {
      await send('DELETE', routeOf(name));
      remarks.delete(name);
      await view.reload();
    } catch (error) {
      remark(name, () => [failure(error)]);
    }
  }

  const askToRemove = (name: string): void =>
    remark(name, () => [
      text('removeQuestion'),
      button('.primary', () => void remove(name), text('confirmRemove')),
      button('', () => remark(name, () => []), text('cancel')),
    ]);

  function showAlerts(name: string): void {
    chosen = name;
    void view.reload();
  }

  function panel({ name, query, channels, brief, alerts: count }: Watch, alerts?: Alert[]): HTMLElement {
    const head = element(
      'div.watch-head',
      {},
      element('h3', {}, name),
      link('.query', { query }, query),
      element(
        'p.about',
        {},
        element('span', {}, channels.length > 0 ? text('sendsTo', channels.join(', ')) : text('rssOnly')),
        brief && element('span', {}, text('briefAt', brief)),
        element('span', {}, text('alertCount', count)),
      ),
      element(
        'div.actions',
        {},
        !alerts && count > 0 && button('', () => showAlerts(name), text('showAlerts')),
        link('.button', { view: 'stories', query }, text('storiesTab')),
        link('.button', { view: 'brief', watch: name }, text('briefTab')),
        element('a.button', { href: address(`${routeOf(name)}/feed.xml`), target: '_blank' }, 'RSS'),
        channels.length > 0 && button('.writes', () => void test(name), text('testSend')),
        button('.writes.quiet', () => askToRemove(name), text('remove')),
      ),
      element('div.remark', { role: 'status' }, ...(remarks.get(name)?.() ?? [])),
    );
    const recent =
      alerts &&
      (alerts.length > 0
        ? element('ol.alerts', {}, ...alerts.map(alertRow))
        : element('p.nothing', {}, text('noAlerts')));
    return element('section.panel.posts.watch', {}, keyed(`watch ${name}`, head), recent ?? null);
  }

  function draw({ items, channels, opened, alerts }: Watches): Child[] {
    if (items.length === 0) byId<HTMLDetailsElement>('new-watch').open = true;
    return [
      channels.length > 0 &&
        element('ul.panel.channels', { ariaLabel: text('channels') }, ...channels.map(channelRow)),
      ...items.map((watch) => panel(watch, watch.name === opened ? alerts : undefined)),
      items.length === 0 && element('div.panel', {}, notice(text('noWatches'), text('noWatchesHint'))),
    ];
  }

  const view: LoadedView<Watches> = new LoadedView({
    heading: () => text('watchesTitle'),
    load,
    draw,
    refreshMs: 3000,
  });
  return view;
}
