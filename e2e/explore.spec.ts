import { readFileSync } from 'node:fs'
import type { Locator, Page } from '@playwright/test'
import { button, expect, expectAccessible, noiseCsv, sample, showTab, test } from './harness'

const selection = (page: Page) => page.getByRole('group', { name: 'Selection' })

async function clickAt(chart: Locator, across: number, down: number) {
  const { width, height } = (await chart.boundingBox())!
  await chart.click({ position: { x: across * width, y: down * height } })
}

async function lassoAll(page: Page) {
  const { x, y, width, height } = (await page.getByRole('application').boundingBox())!
  await page.mouse.move(x + 2, y + height - 2)
  await page.mouse.down()
  for (const [across, down] of [
    [2, 2],
    [width - 2, 2],
    [width - 2, height - 2]
  ])
    await page.mouse.move(x + across, y + down, { steps: 2 })
  await page.mouse.up()
}

test('goes from findings through the charts to a fit', async ({ margin }) => {
  const { page } = margin
  const [names, ...rows] = readFileSync(sample('iris.csv'), 'utf8').trim().split('\n')
  const lines = rows.map(
    (row, at) => `${at + 1},${'PQR'[Math.floor(at / 50)]},${at % 10 ? at % 7 : ''},${row}`
  )
  await margin.importFile(margin.file('flowers.csv', [`id,bed,rain,${names}`, ...lines].join('\n')))
  await expect(page.getByText('15 missing')).toBeVisible()
  await expectAccessible(page, 'main')
  await showTab(page, 'Explore')

  const findings = page.getByRole('region', { name: 'Findings' }).getByRole('listitem')
  await expect(findings.filter({ hasText: '“id” is an identifier' })).toContainText('Left out of the fit')
  const giveAway = findings.filter({ hasText: '“bed” gives “species” away' })
  await expectAccessible(page, 'main')
  await expect(giveAway).toContainText('Left out of the fit')

  await clickAt(page.getByRole('img', { name: 'Class balance' }), 0.6, 0.12)
  await expect(selection(page)).toContainText('40 rows selected: species setosa')
  await clickAt(page.getByRole('img', { name: 'Missing values by column' }), 0.6, 0.4)
  await expect(page.getByRole('status', { name: 'Rows listed' })).toContainText('15 of 150 rows')

  await showTab(page, 'Explore')
  await page
    .getByRole('region', { name: 'Features by relevance' })
    .getByRole('button', { name: /^petal_width/ })
    .click()
  await expect(page.getByRole('img', { name: 'petal_width, by species' })).toBeVisible()
  await expect(page.getByText('All 120 training rows.')).toBeVisible()
  const byGroup = page.getByRole('region', { name: 'Figures by group' })
  await expect(byGroup.getByRole('columnheader', { name: 'Median' })).toHaveCSS('position', 'sticky')
  await expectAccessible(page, 'main')
  await page.getByRole('checkbox', { name: 'Split by target' }).uncheck()
  await expect(page.getByText('All 150 rows.')).toBeVisible()
  await page.getByRole('checkbox', { name: 'Split by target' }).check()

  await showTab(page, 'Correlations')
  await expect(page.getByRole('group', { name: 'Strongest correlations' })).toContainText(
    /petal_length × petal_width\s*\(0\.9\d\)/
  )
  await clickAt(page.getByRole('img', { name: 'Pearson correlations' }), 0.88, 0.1)
  await expect(page.getByRole('img', { name: 'rain against petal_width' })).toBeVisible()

  await page
    .getByRole('region', { name: 'Best pairs' })
    .getByRole('button', { name: /petal_length.*petal_width|petal_width.*petal_length/ })
    .click()
  await expect(page.getByRole('img', { name: /^petal_\w+ against petal_/ })).toBeVisible()
  await lassoAll(page)
  await expect(selection(page)).toContainText('120 rows selected')
  await page.getByRole('button', { name: 'Fit on these two' }).click()
  await expect(
    page.getByRole('group', { name: 'Features' }).getByRole('checkbox', { checked: true })
  ).toHaveCount(2)
  await expect(page.getByRole('button', { name: 'Save model' })).toBeEnabled()
})

test('lassoes the rows behind a sample, and drops duplicates', async ({ margin }) => {
  const { page } = margin
  const table = noiseCsv(9997, 3)
  await margin.importFile(margin.file('noise.csv', table + table.split('\n').slice(1, 4).join('\n')))
  await showTab(page, 'Explore')
  await showTab(page, 'Scatter plot')
  await expect(page.getByText('Guessing gives 50%')).toBeVisible()
  await expect(page.locator('[aria-busy="true"]')).toHaveCount(0)
  await expect(page.getByText('A sample of 5,000 of the 8,000 training rows')).toBeVisible()
  await lassoAll(page)
  await expect(selection(page)).toContainText('8,000 rows selected')
  for (let step = 0; step < 3; step++) await page.getByRole('button', { name: 'Zoom in' }).click()
  await expect(page.getByText(/All [\d,]+ training rows in view/)).toBeVisible()

  await showTab(page, 'Overview')
  await page
    .getByRole('listitem')
    .filter({ hasText: '3 rows duplicate' })
    .getByRole('button', { name: 'Leave the rows out' })
    .click()
  await expect(page.getByText('Margin found no identifiers')).toBeVisible()
  expect((await margin.call('library.datasets', null)).map(({ rowCount }) => rowCount)).toEqual([9997])
})

test('a chart’s labels follow a change of theme', async ({ margin }) => {
  const { page } = margin
  const labelColour = () =>
    page.getByRole('img', { name: 'Pearson correlations' }).evaluate((canvas: HTMLCanvasElement) => {
      const { data } = canvas.getContext('2d')!.getImageData(0, 0, 60, canvas.height)
      const strongest = data.reduce((best, alpha, at) => (at % 4 === 3 && alpha > data[best] ? at : best), 3)
      return data[strongest] === 0 ? null : data[strongest - 2] > 128 ? 'light' : 'dark'
    })
  await margin.look({ scheme: 'light' })
  await button(page, /^penguins/).click()
  await button(page, 'Import').click()
  await showTab(page, 'Explore')
  await showTab(page, 'Correlations')
  await expect.poll(labelColour).toBe('dark')
  await margin.look({ scheme: 'dark' })
  await expect.poll(labelColour).toBe('light')
})
