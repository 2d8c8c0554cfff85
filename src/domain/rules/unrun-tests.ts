// A new test file that the runner does not pick up, by its name or for want of a line in the build, passes nothing.
import { isWithin, type Change, type ChangedFile } from '../change.ts'
import { criterionResult, type CriterionResult } from '../criterion-result.ts'
import { RUN_LIMITS } from '../limits.ts'
import { folderOf } from '../paths.ts'
import { advised, reason } from '../reasons/reason.ts'
import { filesAskedFor } from './standing-failures.ts'
import { freshRuns, type TestFacts } from './test-facts.ts'

/** Tests of types, in a browser or of a deployment, which another tool runs. */
const OF_ANOTHER_KIND = /[._-](?:test|spec)-d\.|\.(?:cy|tst)\.|IT\.\w+$|e2e|integration|browser/

/** `added` are the new files that are named as tests. Those that lie beside files that ran were meant to run with them. */
export function withUnrunTests(facts: TestFacts, result: CriterionResult, added: Change): CriterionResult {
  const runs = freshRuns(facts)
  const wasAskedFor = ({ path }: ChangedFile): boolean =>
    runs.some((run) => filesAskedFor(run).some((asked) => isWithin(asked, path)))
  const hasSiblingThatRan = ({ path, language }: ChangedFile): boolean =>
    runs.some((run) => run.language === language && run.selection.files.some((ran) => folderOf(ran) === folderOf(path)))
  const unrun = added.filter(
    (file) => !OF_ANOTHER_KIND.test(file.path) && !wasAskedFor(file) && hasSiblingThatRan(file),
  )
  if (unrun.length === 0) return result
  const files = unrun.slice(0, RUN_LIMITS.failuresInRow).map(({ path }) => path)
  const why = advised(reason('new-tests-not-run', { files }), reason('step-include-tests'))
  const { evidenceIds, staleEvidenceIds } = result
  return criterionResult(facts.criterion, 'unknown', why, { code: 'evidence-missing', evidenceIds, staleEvidenceIds })
}
