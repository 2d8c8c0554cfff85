import { expect, test } from 'vitest'
import { askInHost, missingFrom, releasedAnswers, shapeOf } from '../release/answers.mjs'
import { unpack } from '../release/workspaces.mjs'
import { createHome } from '../support/home.mjs'
import { scratch } from '../support/scratch.mjs'

test.each(['sqlite', 'json'])('both services answer as in the release, on its %s ledger', async (route) => {
  const { home, shapes } = unpack(route, scratch())
  const now = await askInHost(createHome(home), shapes)
  const missing = releasedAnswers(route, 'services').flatMap(({ question, answer }, index) =>
    missingFrom(shapeOf(now[index].answer), shapeOf(answer), question),
  )
  expect(missing).toEqual([])
})
