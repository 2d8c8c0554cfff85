// Pages of a web host in Chromium.
import { existsSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'

export const WAIT_MS = 60_000

function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome']
  const onPath = names.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
  const found = process.env.CHROMIUM_PATH || onPath.find((path) => existsSync(path))
  if (!found)
    throw new Error(
      'The browser tests need Chromium. Install it (`apt-get install chromium`), or name it in CHROMIUM_PATH.',
    )
  return found
}

export const launchChromium = async () =>
  (await import('playwright-core')).chromium.launch({ executablePath: findChromium() })

/** Before the host boots. Otherwise its first page opens on a notice. */
export function skipOnboarding(home) {
  writeFileSync(join(home.path, 'settings.yaml'), 'ui-onboarding: { welcomeNoticeVersion: 2026-08-13.1 }\n')
}

/** A browser profile whose pages open on the session. `problems` collects console errors, and requests to any other origin, which are not sent. */
export async function browse(browser, url, sessionId, { width = 1280, height = 900, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width, height }, locale: 'en-US', ...options })
  const problems = []
  context.setDefaultTimeout(WAIT_MS)
  context.on('console', (message) => message.type() === 'error' && problems.push(message.text()))
  context.on('weberror', (error) => problems.push(String(error.error())))
  await context.route(
    (target) => target.origin !== url,
    (route) => {
      problems.push(`fetched ${route.request().url()}`)
      return route.abort()
    },
  )
  await context.addInitScript(
    (id) =>
      location.protocol === 'http:' && localStorage.setItem('dsh.sessions.current', JSON.stringify({ sessionId: id })),
    sessionId,
  )

  async function open() {
    const page = await context.newPage()
    await page.goto(url)
    await page.locator('textarea').first().waitFor()
    return page
  }
  return { context, problems, open }
}
