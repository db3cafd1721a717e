CREATE TABLE sources (
    name TEXT PRIMARY KEY,
    address TEXT NOT NULL, -- without a password
    rung TEXT NOT NULL,
    exposure TEXT NOT NULL
);
CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    command TEXT NOT NULL,
    source TEXT NOT NULL,
    rung TEXT NOT NULL,
    state TEXT NOT NULL,
    started TEXT NOT NULL,
    seconds REAL NOT NULL DEFAULT 0,
    folder TEXT NOT NULL, -- exists while the task lives
    server TEXT -- the user's server, for as long as the copy may be there
);
CREATE INDEX tasks_to_clean_up ON tasks (id) WHERE state = 'running' OR server IS NOT NULL;
CREATE TABLE files (
    task INTEGER NOT NULL REFERENCES tasks,
    name TEXT NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (task, name)
);
PRAGMA user_version = 1;
