// An archive of made-up sessions, in place of the host's. The benchmark uses it too.
import { outputOfText, wasShellReset } from '../../src/plugin/host/shell-text.ts'
import { sessionArchives } from '../../src/service/history/session-archive.ts'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { START } from './tasks.mjs'

export const shell = (command, text = '') => ({
  kind: 'shell-result',
  call: { command, dialect: 'bash' },
  text,
  isError: false,
})
export const modelCall = {
  kind: 'fact',
  fact: { kind: 'usage', model: 'small', inputTokens: 100, outputTokens: 5, usageKind: 'exact' },
}
export const PASSING =
  '# tests 4\n# suites 0\n# pass 4\n# fail 0\n# cancelled 0\n# skipped 0\n# todo 0\n# duration_ms 50\n'

/** `sessionOf(id)` gives `{ events, hasPersistentShell? }`; an event may state its own `time`. */
export function offerArchive(ledger, cwd, trees, sessionOf) {
  async function read(id) {
    const { events, hasPersistentShell = false } = sessionOf(id)
    const [rootId] = id.split('/')
    const observations = [...(id === rootId ? [{ kind: 'person-message' }] : []), ...events].map((event, seq) => ({
      ...event,
      persistent: hasPersistentShell,
      seq,
      key: `m${seq}`,
      time: START + (event.time ?? seq),
    }))
    return {
      facts: { id, rootId, logVersion: 0 },
      cwd,
      observations,
      lastSeq: events.length,
      thumbs: [],
    }
  }
  sessionArchives.set(ledger, async () => ({
    trees: async () => trees,
    read,
    shellText: { outputOf: outputOfText, wasReset: wasShellReset },
    placeAt: () => ({ cwd, programs: childPrograms }),
  }))
}
