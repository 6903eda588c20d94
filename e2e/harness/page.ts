// The things that tests of every tab do.
import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { expect, type Locator, type Page } from '@playwright/test'
import type { AxeResults } from 'axe-core'
import { root } from '../../scripts/run.js'

export const button = (within: Page | Locator, name: string | RegExp): Locator =>
  within.getByRole('button', { name, exact: true })
export const showTab = (page: Page, name: string): Promise<void> =>
  page.getByRole('tab', { name, exact: true }).click()
export const solverStatus = (page: Page): Locator => page.getByRole('status', { name: 'Solver status' })

/** Types into a box, and commits it. */
export async function enter(page: Page, name: string | RegExp, text: string): Promise<void> {
  await page.getByRole('textbox', { name, exact: true }).fill(text)
  await page.keyboard.press('Enter')
}

export async function untilSettled(page: Page): Promise<void> {
  await expect(page.locator('[aria-busy="true"]')).toHaveCount(0)
}

const axeScript = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8')

/** Runs all of axe's rules. It asks only for the violations, since describing what passes takes most of the time. */
export async function expectAccessible(page: Page, selector = 'html'): Promise<void> {
  await untilSettled(page)
  const hasAxe = await page.evaluate(() => 'axe' in globalThis)
  if (!hasAxe) await page.evaluate(axeScript)
  const violations = await page.evaluate(async (selector) => {
    const results: AxeResults = await (globalThis as any).axe.run(selector, { resultTypes: ['violations'] })
    return results.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
  }, selector)
  expect(violations).toEqual([])
}

export const launcher = join(root, 'bin', 'margin.js')

/** Runs the `margin` command as a user would. */
export function command(...words: string[]) {
  return spawnSync(process.execPath, [launcher, ...words], { encoding: 'utf8' })
}
