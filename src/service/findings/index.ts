// The finding ledger's use cases. Each takes a `Caller`, checks its input, and gives plain data or throws a `LedgerError`.
export type { PageRequest, PointerRequest } from '../../domain/findings/requests.ts'
export { addEvidence, assessFinding, refuteFinding, upholdFinding } from './assess.ts'
export type { Caller } from './caller.ts'
export { linkDocument } from './documents.ts'
export { exportFindings, exportText } from './export.ts'
export { parseGiven, readGiven, setGiven } from './given.ts'
export { importFindings, type Imported, type WideRow } from './import.ts'
export {
  archiveFinding,
  demoteFinding,
  editFinding,
  purgeFinding,
  purgeFindings,
  restoreFinding,
  withdrawFinding,
  type Purged,
} from './manage.ts'
export { moveFindings } from './move.ts'
export { findingsById, staleFindings, type StaleFindings } from './overview.ts'
export {
  applyPromotion,
  approvePromotion,
  previewPromotion,
  proposePromotion,
  rejectPromotion,
  type Promotion,
} from './promotion.ts'
export { recordFinding, type Recorded } from './record.ts'
export { relateFindings } from './relate.ts'
export { revalidateFinding } from './revalidate.ts'
export { listFindings, searchFindings, type Page } from './search.ts'
export { previewInheritance, supersedeFinding, type Inheritance, type Superseded } from './supersede.ts'
export { findRewordings, mergeRewordings, type Rewordings } from './tidy.ts'
export { getFinding, type EvidenceView, type FindingDetail, type FindingView } from './views.ts'
