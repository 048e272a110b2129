// Uses the page as a person would. The tests share one sample and run in order.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { createServer } = require('node:http');
const { after, before, describe, it } = require('node:test');
const { chromium } = require('playwright-core');

const { SAMPLE_URL, CHROMIUM, SCREENSHOTS } = process.env;
const MARKUP = '<img src=x id=injected>';

describe('the page', () => {
  const errors = [];
  let browser;
  let page;

  const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  const picture = (name) => SCREENSHOTS && page.screenshot({ path: `${SCREENSHOTS}/${name}.png`, fullPage: true });

  async function tabTo(locator) {
    await locator.waitFor();
    for (let presses = 0; presses < 100; presses++) {
      if (await locator.evaluate((node) => node === document.activeElement)) return;
      await page.keyboard.press('Tab');
    }
    assert.fail(`Tab does not reach ${locator}`);
  }

  async function press(locator) {
    await tabTo(locator);
    await page.keyboard.press('Enter');
  }

  const button = (name) => page.getByRole('button', { name, exact: true });

  async function call(tool, values) {
    const panel = page.locator(`#tool-${tool}`);
    if (!(await panel.evaluate((node) => node.open))) await press(panel.locator('summary'));
    for (const [name, value] of Object.entries(values)) {
      await tabTo(panel.locator(`[name=${name}]`));
      await page.keyboard.type(value);
    }
    await press(panel.getByRole('button'));
  }

  before(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu', '--disable-quic'] });
    page = await browser.newPage({ viewport: { width: 1320, height: 720 } });
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    await page.goto(SAMPLE_URL);
  });

  after(() => browser?.close());

  it('says that the model is a script, and that the conversation waits', async () => {
    await see('#model', 'a script');
    await see('#status', 'waiting for approval');
    await see('.approval', '149.00');
    await picture('sample');
  });

  it('draws the calls of a batch as overlapping bars, with outcome and attempts', async () => {
    const batch = page.locator('.batch', { hasText: 'trackShipment' });
    const [delivered, lost] = await Promise.all([0, 1].map((n) => batch.locator('.bar').nth(n).boundingBox()));
    assert.ok(lost.x < delivered.x + delivered.width && delivered.x < lost.x + lost.width);
    assert.match(await batch.locator('summary').nth(1).innerText(), /success\s+\d+ ms, [23] attempts/);
  });

  it('opens a call to show what the model saw', async () => {
    await press(page.locator('.call summary', { hasText: 'readLog' }));
    await see('.call[open] pre', '[REDACTED');
  });

  it('cannot be driven or framed by a page on another site', async () => {
    const approvals = async () => (await fetch(`${SAMPLE_URL}/api/approvals`)).json();
    const [{ id }] = await approvals();
    const site = createServer((request, response) =>
      response.setHeader('Content-Type', 'text/html').end(`<iframe src="${SAMPLE_URL}"></iframe>`));
    await once(site.listen(0, '127.0.0.1'), 'listening');
    const other = await browser.newPage();
    try {
      await other.goto(`http://localhost:${site.address().port}`);
      assert.equal(await other.frames()[1].locator('#approvals').count(), 0);
      const url = `${SAMPLE_URL}/api/approvals/${id}/approve`;
      const [response] = await Promise.all([
        other.waitForResponse(url),
        other.evaluate((url) => fetch(url, { method: 'POST', mode: 'no-cors' }).then(() => {}), url)]);
      assert.equal(response.status(), 403);
      assert.equal((await approvals())[0].id, id);
    } finally {
      await other.close();
      site.close();
    }
  });

  it('denies a refund by keyboard, and shows the reason as text', async () => {
    await tabTo(page.getByLabel('Reason, if you deny it'));
    await page.keyboard.type(MARKUP);
    await page.waitForResponse('**/api/approvals'); // What was typed must outlast a refresh.
    await press(button('Deny'));
    await see('.message', 'The refund was denied');
    await press(page.locator('.call summary', { hasText: 'confirmation_denied' }));
    await see('.call[open] pre', MARKUP);
    assert.equal(await page.locator('#injected').count(), 0);
  });

  it('starts over, and approves the refund by keyboard', async () => {
    await press(button('Start over'));
    await see('#status', 'waiting for approval');
    await press(button('Approve'));
    await see('.message', 'on their way back');
    await see('#no-approvals');
    await call('findOrders', { email: 'ada@example.com' });
    await see('#tool-findOrders .result', '"refunded":149.00');
  });

  it('makes a form from each schema', async () => {
    const tools = await (await fetch(`${SAMPLE_URL}/api/tools`)).json();
    assert.ok(tools.length >= 5);
    for (const { name, inputSchema } of tools) {
      const names = await page.locator(`#tool-${name} [name]`).evaluateAll((nodes) => nodes.map((node) => node.name));
      assert.deepEqual(names, Object.keys(inputSchema.properties));
    }
    await call('readLog', { level: 'E' });
    await see('#tool-readLog .result', 'missing from its pallet');
  });

  it('shows what a model is told about a bad value', async () => {
    await call('restock', { sku: 'KETTLE', level: '2.5' });
    await see('#tool-restock .result .badge', 'invalid_arguments');
  });

  it('lists an approval that a form asked for, with its arguments as text', async () => {
    await call('refundOrder', { orderId: '1003', amount: '100.10', reason: MARKUP });
    await see('.approval', MARKUP);
    await see('.approval', '100.10');
    assert.equal(await page.locator('#injected').count(), 0);
    await picture('used');
  });

  it('fits a phone', async () => {
    await page.setViewportSize({ width: 375, height: 700 });
    await page.emulateMedia({ colorScheme: 'dark' });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    await picture('phone');
  });

  it('has logged no error', () => assert.deepEqual(errors, []));
});
