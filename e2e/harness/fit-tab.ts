import { expect, type Locator } from '@playwright/test'
import type { DatasetSummary } from '#contract/library'
import type { FitSettings } from '#core/settings/settings'
import { fitInput } from './fits'
import type { Margin } from './margin'

/** Imports a file and opens its Fit tab with some settings changed, as if they had been chosen on an earlier day. */
export async function openFitTab(
  margin: Margin,
  path: string,
  changes: Partial<FitSettings> = {}
): Promise<DatasetSummary> {
  const dataset = await margin.importFile(path)
  const chosen = Object.keys(changes)
  if (chosen.length > 0) {
    const { settings } = await fitInput(margin, dataset, changes)
    await margin.call('state.write', { key: `fit-${dataset.id}`, value: { settings, chosen } })
    await margin.page.reload()
  }
  await margin.look({ width: 1440, height: 900 })
  await margin.page.getByRole('tab', { name: 'Fit' }).click()
  return dataset
}

/** Resolves when main has had no request running for a moment. A request ends only when its job does. */
export async function untilIdle(margin: Margin): Promise<void> {
  const quiet = async () =>
    (await margin.requests()).every(
      ({ outcome, started, milliseconds }) =>
        outcome !== 'running' && Date.now() - started - milliseconds > 250
    )
  await expect.poll(quiet, { intervals: [100], timeout: 120_000 }).toBe(true)
}

/** Presses Fit, and gives the picture's plotting area once it is drawn. */
export async function fitAndDraw(margin: Margin): Promise<Locator> {
  await margin.page.getByRole('button', { name: 'Fit', exact: true }).click()
  const plot = margin.page.locator('.picture [role=application]')
  await plot.waitFor({ timeout: 120_000 })
  return plot
}

/** Drags a loop around a part of a plot, given in shares of its width and height from the top left. */
export async function lasso(plot: Locator, [left, top, right, bottom]: number[]): Promise<void> {
  const { x, y, width, height } = (await plot.boundingBox())!
  const { mouse } = plot.page()
  await mouse.move(x + left * width, y + bottom * height)
  await mouse.down()
  for (const [across, down] of [
    [left, top],
    [right, top],
    [right, bottom]
  ])
    await mouse.move(x + across * width, y + down * height, { steps: 3 })
  await mouse.up()
}
