import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { installPacked } from './install.mjs'

export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), 'outcome-packed-'))
  const { tarball, template } = installPacked(folder)
  process.env.PACKED_TARBALL = tarball
  process.env.PACKED_HOME = template
  return () => rmSync(folder, { recursive: true, force: true })
}
