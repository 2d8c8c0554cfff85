// One web host and one browser for a test file, and the parts of a page by name.
import { afterAll, afterEach, beforeAll, expect } from 'vitest'
import { browse, launchChromium, skipOnboarding, WAIT_MS } from './browser.mjs'
import { createHome } from './home.mjs'
import { commitProject } from './project.mjs'
import { scratch } from './scratch.mjs'

export const soon = (read) => expect.poll(read, { timeout: WAIT_MS })

/** Waits until the element's text holds `text`. */
export const shows = (element, text) => soon(() => element.innerText()).toMatch(text)

export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click()

export const strip = (page) => page.getByRole('region', { name: /^(Verdict|结论)$/ })
export const section = (page, name) => page.getByRole('region', { name, exact: true })

export async function openTab(page, name) {
  await page.getByRole('tab', { name }).click()
  return section(page, name).first()
}

/** Fills in the open dialog by its labels, and confirms it. */
export async function submit(page, confirm, fields = {}) {
  const dialog = page.getByRole('dialog')
  for (const [name, value] of Object.entries(fields)) await dialog.getByRole('textbox', { name }).fill(value)
  await press(dialog, confirm)
  await dialog.waitFor({ state: 'detached' })
}

/** Every test fails on a console error or an outside request, unless it takes that out of `problems`. */
export function useWebUi() {
  const profiles = []
  let browser

  const ui = {
    home: undefined,
    web: undefined,

    async session(files) {
      const project = commitProject(scratch(), files)
      return { project, sessionId: await ui.web.createSession(project) }
    },

    async browse(sessionId, options) {
      profiles.push(await browse(browser, ui.web.url, sessionId, options))
      return profiles.at(-1)
    },

    open: async (sessionId, options) => (await ui.browse(sessionId, options)).open(),
    ask: (endpoint, payload) => ui.web.rpc(endpoint, payload, { channel: '/outcome-ledger' }),
  }

  beforeAll(async () => {
    browser = await launchChromium()
    ui.home = createHome(scratch())
    skipOnboarding(ui.home)
    ui.web = await ui.home.web()
  })
  afterEach(async () => {
    const problems = profiles.flatMap((profile) => profile.problems)
    for (const { context } of profiles.splice(0)) await context.close()
    expect(problems).toEqual([])
  })
  afterAll(async () => {
    await browser?.close()
    await ui.web?.stop()
  })
  return ui
}
