import { statSync } from 'node:fs'
import { STORAGE_LIMITS } from '../../domain/limits.ts'
import { inEnglish, reason, type Reason } from '../../domain/reasons/reason.ts'
import type { Ledger } from '../ledger.ts'

/** What the user should know about the home's storage route. */
export async function storageRemarks({
  store,
  config: {
    storage: { backend },
  },
}: Ledger): Promise<Reason[]> {
  const route = await store.read((transaction) => transaction.route)
  const size = statSync(store.files.json, { throwIfNoEntry: false })?.size ?? 0
  if (route === 'sqlite' && size > 0) return [reason('storage-json-unread', { file: store.files.json })]
  if (backend !== 'auto' && backend !== route) return [reason('storage-other-route', { backend, route })]
  if (size <= STORAGE_LIMITS.slowJsonBytes) return []
  return [reason('storage-json-slow', { file: store.files.json, mebibytes: Math.round(size / 2 ** 20) })]
}

export const storageNotices = async (ledger: Ledger): Promise<string[]> =>
  (await storageRemarks(ledger)).map((remark) => inEnglish(remark))
