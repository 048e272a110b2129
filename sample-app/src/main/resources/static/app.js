import { showApprovals } from './approvals.js';
import { showConversation } from './conversation.js';
import { action, byId, get, post } from './dom.js';
import { showTools } from './tools.js';

const OFFLINE = 'The sample is not answering. Is it still running?';

async function refresh() {
  const [conversation, approvals] = await Promise.all([get('conversation'), get('approvals')]);
  showConversation(conversation);
  showApprovals(approvals, refresh);
}

// Calls also come from curl and from MCP clients, so the page keeps asking.
async function poll() {
  try {
    if (!byId('tools').hasChildNodes()) showTools(await get('tools'), refresh);
    await refresh();
    if (byId('problem').textContent === OFFLINE) byId('problem').textContent = '';
  } catch {
    byId('problem').textContent = OFFLINE;
  }
  setTimeout(poll, 1000);
}

byId('restart').onclick = action(() => post('conversation').then(refresh));

byId('say').onsubmit = action(async ({ target: form }) => {
  await post('conversation/messages', JSON.stringify({ text: form.elements.text.value }));
  form.reset();
  await refresh();
});

poll();
