// The finding ledger's use cases. Each takes a `Caller`, checks its input, and gives plain data or throws a `LedgerError`.
export type { DraftRequest, PageRequest, PointerRequest } from '../../domain/findings/requests.ts'
export { addEvidence, assessFinding, refuteFinding, revalidateFinding, type Grounds } from './assess.ts'
export type { Caller } from './caller.ts'
export {
  applyPromotion,
  approvePromotion,
  linkDocument,
  previewPromotion,
  proposePromotion,
  rejectPromotion,
  type Promotion,
} from './documents.ts'
export { exportFindings, exportText } from './export.ts'
export { importFindings, type Imported } from './import.ts'
export {
  archiveFinding,
  editFinding,
  purgeFinding,
  restoreFinding,
  withdrawFinding,
  type EditRequest,
  type Purged,
} from './manage.ts'
export { recordFinding, supersedeFinding, type Recorded } from './record.ts'
export { relateFindings, type RelationRequest } from './relate.ts'
export { listFindings, searchFindings, type Page } from './search.ts'
export { getFinding, type EvidenceView, type FindingDetail, type FindingView, type RelationView } from './views.ts'
