-- Agent Tools, from schema version 1 to 2, for PostgreSQL and H2. Running it again changes nothing.
-- It only adds, so instances of version 1 keep running. It gives their tables no column, since that would fail the
-- statements that they have prepared.

CREATE INDEX IF NOT EXISTS agent_tools_approval_owner ON agent_tools_approval (owner_digest);

-- The arguments that an approver's changes apply to, where the request does not show them as they were sent.
-- They are encrypted if there is a key, and without one they are kept only if they hold no secret.
CREATE TABLE IF NOT EXISTS agent_tools_approval_arguments (
    id VARCHAR(64) PRIMARY KEY REFERENCES agent_tools_approval (id) ON DELETE CASCADE,
    content VARCHAR NOT NULL
);

-- What became of a request that is gone: USED, DENIED, EXPIRED or VOID.
CREATE TABLE IF NOT EXISTS agent_tools_approval_end (
    id VARCHAR(64) PRIMARY KEY,
    state VARCHAR(8) NOT NULL,
    ended_millis BIGINT NOT NULL
);
CREATE INDEX IF NOT EXISTS agent_tools_approval_end_age ON agent_tools_approval_end (ended_millis);

-- This comes last, so that a version stands for a complete schema. From here on, agent_tools_schema holds the oldest
-- version whose instances can use the tables, and only a migration that does more than add raises it.
CREATE TABLE IF NOT EXISTS agent_tools_migration (
    version INTEGER PRIMARY KEY
);
INSERT INTO agent_tools_migration (version)
    SELECT 2 WHERE NOT EXISTS (SELECT 1 FROM agent_tools_migration WHERE version = 2);
