import type { FailingTest } from './criterion-result.ts'

type Standing = FailingTest['since'] | 'flaky' | 'requested' | 'known'

/** The one word that every view puts beside a failing test. */
export function standingOf(failure: Pick<FailingTest, 'since' | 'flaky' | 'known' | 'requested'>): Standing {
  const { since, flaky, known, requested } = failure
  if (flaky) return 'flaky'
  if (requested) return 'requested'
  return known ? 'known' : since
}
