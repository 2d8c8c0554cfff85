import { statSync } from 'node:fs'
import { STORAGE_LIMITS } from '../../domain/limits.ts'
import type { Ledger } from '../ledger.ts'

/** What the user should know about the home's storage route. */
export async function storageNotices({
  store,
  config: {
    storage: { backend },
  },
}: Ledger): Promise<string[]> {
  const route = await store.read((transaction) => transaction.route)
  const size = statSync(store.files.json, { throwIfNoEntry: false })?.size ?? 0
  if (route === 'sqlite' && size > 0)
    return [
      `${store.files.json} is not read, because this home stores its tasks in sqlite. \`outcome migrate --to sqlite\` takes its tasks in.`,
    ]
  if (backend !== 'auto' && backend !== route) {
    return [
      `storage.backend is ${backend}, but this home stores its tasks in ${route}, and goes on doing so. \`outcome migrate --to ${backend}\` moves them.`,
    ]
  }
  if (size <= STORAGE_LIMITS.slowJsonBytes) return []
  return [
    `${store.files.json} has grown to ${Math.round(size / 2 ** 20)} MiB, and every write rewrites it. \`outcome migrate --to sqlite\` makes it fast again.`,
  ]
}
