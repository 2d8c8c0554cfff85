// The tables of the finding specification, as it writes them, and then the search index.
export const FINDING_TABLES = `
CREATE TABLE projects (
    id              TEXT PRIMARY KEY,
    identity_key    TEXT NOT NULL UNIQUE,
    display_name    TEXT NOT NULL,
    git_remote      TEXT,
    root_path_hint  TEXT,
    created_at      TEXT NOT NULL,
    updated_at      TEXT NOT NULL
);

CREATE TABLE findings (
    id                  TEXT PRIMARY KEY,
    project_id          TEXT REFERENCES projects(id)
                            ON DELETE RESTRICT,
    claim_kind          TEXT NOT NULL CHECK (
        claim_kind IN (
            'observation', 'diagnosis', 'constraint',
            'decision', 'procedure'
        )
    ),
    statement           TEXT NOT NULL,
    details             TEXT,
    epistemic_state     TEXT NOT NULL DEFAULT 'unassessed'
                            CHECK (epistemic_state IN (
                                'unassessed', 'provisional',
                                'supported', 'contested',
                                'refuted', 'inconclusive',
                                'not_applicable'
                            )),
    lifecycle_state     TEXT NOT NULL DEFAULT 'current'
                            CHECK (lifecycle_state IN (
                                'current', 'superseded',
                                'withdrawn', 'archived'
                            )),
    scope_json          TEXT NOT NULL DEFAULT '{}',
    tags_json           TEXT NOT NULL DEFAULT '[]',
    retrieval_policy    TEXT NOT NULL DEFAULT 'relevant'
                            CHECK (retrieval_policy IN (
                                'always', 'relevant',
                                'on_demand', 'never'
                            )),
    created_session_id  TEXT,
    created_seq         INTEGER,
    created_at          TEXT NOT NULL,
    updated_at          TEXT NOT NULL,
    last_validated_at   TEXT
);

CREATE TABLE evidence (
    id              TEXT PRIMARY KEY,
    source_kind     TEXT NOT NULL CHECK (source_kind IN (
        'session_message', 'file', 'log', 'experiment_run',
        'git_commit', 'url', 'user_statement',
        'test_result', 'document', 'screenshot',
        'remote_path', 'other'
    )),
    source_ref      TEXT NOT NULL,
    locator         TEXT,
    revision        TEXT,
    excerpt         TEXT,
    content_hash    TEXT,
    captured_at     TEXT,
    metadata_json   TEXT NOT NULL DEFAULT '{}',
    created_at      TEXT NOT NULL
);

CREATE TABLE finding_evidence (
    finding_id      TEXT NOT NULL REFERENCES findings(id)
                        ON DELETE RESTRICT,
    evidence_id     TEXT NOT NULL REFERENCES evidence(id)
                        ON DELETE RESTRICT,
    relation        TEXT NOT NULL CHECK (
        relation IN ('supports', 'contradicts', 'context')
    ),
    method          TEXT CHECK (
        method IS NULL OR method IN (
            'experiment', 'code_inspection',
            'runtime_observation', 'user_assertion',
            'external_reference', 'manual_review', 'other'
        )
    ),
    rationale       TEXT,
    created_at      TEXT NOT NULL,
    PRIMARY KEY (finding_id, evidence_id, relation)
);

CREATE TABLE finding_relations (
    from_finding_id TEXT NOT NULL REFERENCES findings(id)
                        ON DELETE RESTRICT,
    relation        TEXT NOT NULL CHECK (
        relation IN (
            'supersedes', 'derived_from',
            'contradicts', 'duplicate_of', 'related_to'
        )
    ),
    to_finding_id   TEXT NOT NULL REFERENCES findings(id)
                        ON DELETE RESTRICT,
    reason          TEXT,
    created_at      TEXT NOT NULL,
    PRIMARY KEY (from_finding_id, relation, to_finding_id),
    CHECK (from_finding_id <> to_finding_id)
);

CREATE TABLE finding_events (
    id              TEXT PRIMARY KEY,
    finding_id      TEXT NOT NULL REFERENCES findings(id)
                        ON DELETE RESTRICT,
    event_type      TEXT NOT NULL,
    actor_type      TEXT NOT NULL CHECK (
        actor_type IN ('user', 'agent', 'system')
    ),
    before_json     TEXT,
    after_json      TEXT,
    reason          TEXT,
    session_id      TEXT,
    seq             INTEGER,
    created_at      TEXT NOT NULL
);

CREATE TABLE doc_links (
    id              TEXT PRIMARY KEY,
    finding_id      TEXT NOT NULL REFERENCES findings(id)
                        ON DELETE RESTRICT,
    doc_path        TEXT NOT NULL,
    anchor          TEXT,
    link_type       TEXT NOT NULL CHECK (
        link_type IN (
            'attribution', 'rule_source', 'supporting_doc'
        )
    ),
    promotion_state TEXT NOT NULL DEFAULT 'not_applicable'
                        CHECK (promotion_state IN (
                            'not_applicable', 'proposed',
                            'approved', 'rejected', 'applied'
                        )),
    created_at      TEXT NOT NULL,
    updated_at      TEXT NOT NULL,
    UNIQUE (finding_id, doc_path, anchor, link_type)
);

CREATE INDEX idx_findings_project_lifecycle
    ON findings(project_id, lifecycle_state);

CREATE INDEX idx_findings_project_epistemic
    ON findings(project_id, epistemic_state);

CREATE INDEX idx_findings_project_updated
    ON findings(project_id, updated_at);

CREATE INDEX idx_evidence_source
    ON evidence(source_kind, source_ref);

CREATE INDEX idx_finding_evidence_reverse
    ON finding_evidence(evidence_id, relation);

CREATE INDEX idx_relations_target
    ON finding_relations(to_finding_id, relation);

CREATE INDEX idx_doc_links_finding
    ON doc_links(finding_id, link_type);

CREATE INDEX idx_finding_events_finding ON finding_events(finding_id);
CREATE INDEX idx_findings_always ON findings(project_id) WHERE retrieval_policy = 'always';

-- VACUUM may renumber the rows of findings, so the index has numbers of its own.
CREATE TABLE finding_keys (
    position        INTEGER PRIMARY KEY,
    finding_id      TEXT NOT NULL UNIQUE REFERENCES findings(id),
    duplicate_key   TEXT NOT NULL
);
CREATE INDEX idx_finding_keys_duplicate ON finding_keys(duplicate_key);

CREATE VIRTUAL TABLE finding_search USING fts5(
    statement, details, tags,
    content = '', contentless_delete = 1, tokenize = 'porter unicode61'
);
`
