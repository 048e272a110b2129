import { action, block, byId, element, request, showAll } from './dom.js';

export function showApprovals(approvals, refresh) {
  showAll(byId('approvals'), approvals, (approval) => card(approval, refresh));
  byId('no-approvals').hidden = approvals.length > 0;
}

function card({ id, toolName, arguments: values, abridged, userId, conversationId, expiresAt }, refresh) {
  // Left under a new request, the last decision would read as if it were about this one.
  byId('decision').textContent = '';
  const reason = element('input', { name: 'reason', maxLength: 200, autocomplete: 'off' });
  const decide = (verb, done) => action(async () => {
    const body = new URLSearchParams({ reason: reason.value });
    await request(`approvals/${encodeURIComponent(id)}/${verb}`, { method: 'POST', body });
    byId('decision').textContent = `${done}. ${conversationId ? 'The conversation has the answer.' : 'Make the same call again.'}`;
    // The card is about to go, and the focus would go with it.
    byId('approvals-title').focus();
    await refresh();
  });
  return element('li', { className: 'approval' },
    element('code', {}, toolName),
    block(values),
    element('p', { className: 'hint' },
      `${abridged ? 'Values are shortened or redacted: more will run than is shown. ' : ''}`
      + `${userId ? `For ${userId}. ` : ''}Expires at ${new Date(expiresAt).toLocaleTimeString()}.`),
    element('label', {}, 'Reason, if you deny it', reason),
    element('div', { className: 'buttons' },
      element('button', { className: 'primary', onclick: decide('approve', 'Approved') }, 'Approve'),
      element('button', { onclick: decide('deny', 'Denied') }, 'Deny')));
}
