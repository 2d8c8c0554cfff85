import { change } from './change.ts'
import { common } from './common.ts'
import { findings } from './findings.ts'
import { host } from './host.ts'
import { integrity } from './integrity.ts'
import { lines } from './lines.ts'
import { page } from './page.ts'
import { readers } from './readers.ts'
import { reruns } from './reruns.ts'
import { runs } from './runs.ts'
import { verdict } from './verdict.ts'
import { workspace } from './workspace.ts'

/** A code is used once across all areas. */
export const AREAS = {
  change,
  common,
  findings,
  host,
  integrity,
  lines,
  page,
  readers,
  reruns,
  runs,
  verdict,
  workspace,
}

export const ENGLISH = {
  ...change,
  ...common,
  ...findings,
  ...host,
  ...integrity,
  ...lines,
  ...page,
  ...readers,
  ...reruns,
  ...runs,
  ...verdict,
  ...workspace,
}
