import { care } from './care.ts'
import { change } from './change.ts'
import { common } from './common.ts'
import { findings } from './findings.ts'
import { host } from './host.ts'
import { integrity } from './integrity.ts'
import { lines } from './lines.ts'
import { page } from './page.ts'
import { readers } from './readers.ts'
import { replies } from './replies.ts'
import { reruns } from './reruns.ts'
import { runs } from './runs.ts'
import { verdict } from './verdict.ts'
import { workspace } from './workspace.ts'

/** A code is used once across all areas. */
export const AREAS = {
  care,
  change,
  common,
  findings,
  host,
  integrity,
  lines,
  page,
  readers,
  replies,
  reruns,
  runs,
  verdict,
  workspace,
}

export const ENGLISH = {
  ...care,
  ...change,
  ...common,
  ...findings,
  ...host,
  ...integrity,
  ...lines,
  ...page,
  ...readers,
  ...replies,
  ...reruns,
  ...runs,
  ...verdict,
  ...workspace,
}
