import { CLI, ROOT, run, runTool } from '../processes.js';
import { launchChromium, startServer } from './local-server.js';

const POSTS = ['samples/posts.jsonl', 'samples/stories.jsonl', 'tools/page/posts.jsonl'];
const PICTURE = 'docs/page.png';

await runTool(async () => {
  process.chdir(ROOT);
  const zhaiyao = await startServer();
  run(process.execPath, [CLI, 'import', ...POSTS, '--url', zhaiyao.url, '--wait']);
  const browser = await launchChromium();
  const page = await browser.newPage({
    viewport: { width: 1240, height: 860 },
    deviceScaleFactor: 1.5,
    locale: 'en',
  });
  await page.goto(zhaiyao.url);
  await page.locator('.card > summary').nth(2).click();
  await page.waitForSelector('.links a');
  await page.mouse.move(0, 0);
  for (const part of ['.bars', '.figures', '[data-state=live]']) await page.waitForSelector(part);
  await page.screenshot({ path: PICTURE });
  await browser.close();
  await zhaiyao.close();
  console.log(PICTURE);
});
