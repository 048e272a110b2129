// The official TypeScript client against the running sample.
const assert = require('node:assert/strict');
const { after, before, test } = require('node:test');
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StreamableHTTPClientTransport } = require('@modelcontextprotocol/sdk/client/streamableHttp.js');

async function connect(headers) {
  const connected = new Client({ name: 'check', version: '1' });
  const url = new URL('/mcp', process.env.SAMPLE_URL);
  await connected.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }));
  return connected;
}

async function call(name, args, through = client) {
  const result = await through.callTool({ name, arguments: args });
  return { failed: result.isError, text: result.content[0].text };
}

let client;
before(async () => {
  client = await connect();
});
after(() => client.close());

test('only read-only tools are listed, with their schemas', async () => {
  const { tools } = await client.listTools();
  const schema = (name) => tools.find((tool) => tool.name === name).inputSchema;
  assert.deepEqual(tools.filter((tool) => !tool.annotations.readOnlyHint), []);
  assert.deepEqual(schema('readLog').required ?? [], []);
  assert.equal(schema('trackShipment').required.length, 1);
  assert.equal(client.getServerCapabilities().tools.listChanged, true);
});

test('a call succeeds', async () => {
  const { failed, text } = await call('trackShipment', { trackingNumber: 'PK-1001' });
  assert.equal(failed, false, text);
  assert.match(text, /PK-1001/);
});

test('a typed result is structured, and the client finds it valid', async () => {
  const { tools } = await client.listTools();
  assert.equal(tools.find((tool) => tool.name === 'trackShipment').outputSchema.type, 'object');
  const result = await client.callTool({ name: 'trackShipment', arguments: { trackingNumber: 'PK-1001' } });
  assert.deepEqual(result.structuredContent, JSON.parse(result.content[0].text));
});

test('a missing argument gets our error', async () => {
  const { failed, text } = await call('trackShipment', {});
  assert.equal(failed, true);
  assert.equal(JSON.parse(text).error, 'invalid_arguments');
  assert.match(text, /trackingNumber/);
});

test('long output is cut, and only its own session can search the rest', async () => {
  const { text } = await call('readLog');
  assert.ok(Buffer.byteLength(text) <= 16000);
  assert.match(text, /\[REDACTED/);
  const search = { id: text.match(/[0-9a-f]{32}/)[0], pattern: 'ERROR' };
  assert.match((await call('search_artifact', search)).text, /PK-1002/);

  const other = await connect();
  try {
    assert.equal((await call('search_artifact', search, other)).failed, true);
  } finally {
    await other.close();
  }
});

test('an unknown tool is a protocol error', () => assert.rejects(call('noSuchTool', {}), { code: -32602 }));

test('a foreign origin is refused', () => assert.rejects(connect({ Origin: 'https://evil.example' }), { code: 403 }));
