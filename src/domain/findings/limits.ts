export const FINDING_LIMITS = {
  statementCharacters: 1_000,
  detailsCharacters: 10_000,
  reasonCharacters: 2_000,
  referenceCharacters: 4_000,
  excerptCharacters: 400,
  tags: 20,
  /** Of a tag, and of a key or a value in a scope. */
  labelCharacters: 200,
  scopeKeys: 20,
  citationsPerCall: 20,
  citedFileBytes: 8 * 1024 * 1024,
  /** Of a longer query or prompt, the beginning and the end are read. */
  queryCharacters: 4_000,
  queryTerms: 150,
  pageSize: 1_000,
  recalledFindings: 8,
  importBytes: 256 * 1024 * 1024,
  importRows: 200_000,
  importLineCharacters: 4 * 1024 * 1024,
  /** Rows in one transaction of an import or an export. Between two, the host and other processes have their turn. */
  batchRows: 500,
} as const
