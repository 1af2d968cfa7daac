import { it } from 'vitest';
// From the build, since it starts a process and a thread.
import { hostEmbedded } from '../dist/libs/embedded-db/src/index.js';
import { expectWhole, restore } from './upgrade/upgrade-suite.fixture.js';
import { startServer, temporaryFolder } from './zhaiyao.fixture.js';

it("opens the first release's data whole, embedded", async () => {
  const data = await temporaryFolder();
  const host = await hostEmbedded(data, console.error);
  const before = await restore(host.config).finally(() => host.close());
  await expectWhole(await startServer(['--data', data]), host.config, before);
}, 240_000);
