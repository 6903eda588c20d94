// Tours every screen with long names and many classes, and fails on cut numbers, overlapping text and equal labels.
import { readFileSync } from 'node:fs'
import type { FitSettings } from '#core/settings/settings'
import { button, enter, expect, expectAccessible, type Margin, sample, showTab, test } from './harness'
import { fitAndDraw, openFitTab, untilIdle } from './harness/fit-tab'
import { classes, complaintsCsv, features, names } from './tour/table'
import { startTour, visit } from './tour/tour'

test.describe.configure({ timeout: 240_000 })

async function fitComplaints(margin: Margin, changes: Partial<FitSettings>): Promise<void> {
  await openFitTab(margin, margin.file('complaints.csv', complaintsCsv(420, 1)), { features, ...changes })
  await startTour(margin)
  await showTab(margin.page, 'Fit')
  await fitAndDraw(margin)
}

/** Visits each view of the picture and then each panel, with a row selected for the panel that explains one. */
async function visitResults(margin: Margin, name: string): Promise<void> {
  const { page } = margin
  for (const view of await page.getByRole('radiogroup', { name: 'View' }).getByRole('radio').all()) {
    await view.click()
    await visit(margin, `${name}-view-${await view.innerText()}`)
  }
  const panels = await page.getByRole('tablist', { name: 'About the model' }).getByRole('tab').allInnerTexts()
  for (const panel of panels.slice(1)) {
    await showTab(page, panel)
    if (panel === 'Why') await enter(page, 'Row', '3')
    if (panel === 'Worth') await enter(page, 'Capacity, in rows', '50')
    await visit(margin, `${name}-${panel}`)
  }
}

/** Opens a dialog by a button, or by an item of that button's menu, visits it and closes it. */
async function visitDialog(margin: Margin, opener: string, item?: string): Promise<void> {
  const { page } = margin
  await button(page, opener).click()
  if (item) await page.getByRole('menuitem', { name: item }).click()
  await visit(margin, `dialog-${(item ?? opener).replace(/\W+/g, '')}`)
  await page.keyboard.press('Escape')
  await expect(page.getByRole('dialog')).toHaveCount(0)
}

async function visitPredict(margin: Margin, name: string): Promise<void> {
  await showTab(margin.page, 'Predict')
  await margin.dialogs.open(margin.file('new.csv', complaintsCsv(140, 2)))
  await button(margin.page, 'Choose a file…').click()
  await margin.page.getByRole('grid', { name: 'Predictions' }).waitFor()
  await visit(margin, `${name}-predict`)
}

test('the tour notices each kind of fault', { tag: '@long' }, async ({ margin }) => {
  await startTour(margin)
  await button(margin.page, 'Read the guide').waitFor()
  const faults = await margin.page.evaluate(() => {
    const { document, findIllegible } = globalThis as any
    const list = document.body.appendChild(document.createElement('ul'))
    for (const text of ['1,234,567,890.12', 'A long name, first', 'A long name, second']) {
      const item = Object.assign(document.createElement('li'), { className: 'truncate', textContent: text })
      Object.assign(list.appendChild(item).style, { position: 'fixed', top: '300px', width: '60px' })
    }
    const context = document.body.appendChild(document.createElement('canvas')).getContext('2d')
    context.clearRect(0, 0, 300, 150)
    context.fillText('Off the edge', -20, 20)
    for (const x of [50, 60]) context.fillText('Sam…e', x, 50)
    return findIllegible().join('\n')
  })
  expect(faults).toMatch(
    /“1,234,567,890.12” is cut[^]*overlaps[^]*both read “A long[^]*edge” is clipped[^]*“Sam…e” overlaps[^]*Two labels/
  )
})

test(
  'the first screen, the manual, an import, Data, Explore and an update',
  { tag: '@long' },
  async ({ margin }) => {
    const { page } = margin
    await startTour(margin)
    await visit(margin, 'welcome')
    await button(page, 'Read the guide').click()
    await page.getByRole('article').getByRole('link', { name: 'Whom to call' }).click()
    await expect(page.getByRole('article').getByRole('img').first()).not.toHaveJSProperty('naturalWidth', 0)
    await visit(margin, 'manual')
    await expectAccessible(page)
    await page.getByRole('searchbox', { name: 'Search the manual' }).fill('support vector')
    await expect(
      page.getByRole('list', { name: 'Search results' }).getByRole('listitem').first()
    ).toContainText('Glossary')
    await visit(margin, 'manual-search')
    await button(page, 'Close').click()

    await margin.dialogs.open(margin.file('complaints.csv', complaintsCsv(420, 1)))
    await button(page, 'Choose a file…').click()
    await page.getByRole('combobox', { name: 'What to predict' }).selectOption({ label: names.outcome })
    await visit(margin, 'import')
    await button(page, 'Import').click()
    await visit(margin, 'data')
    for (const item of ['One row per', 'Earlier values', 'Remove columns', 'Transform features'])
      await visitDialog(margin, 'Prepare', item)
    await visitDialog(margin, 'Add filter…')

    const header = Object.values(names).map((name) => (name === names.product ? `${name}s` : name))
    await margin.dialogs.open(margin.file('next.csv', complaintsCsv(140, 2, header)))
    await button(page, 'Update from a file…').click()
    await expect(page.getByRole('dialog')).toContainText(
      /account” seems to have been renamed to “.*accounts”/
    )
    await visit(margin, 'update')
    await button(page, 'Cancel').click()

    await showTab(page, 'Explore')
    for (const view of ['Overview', 'Distribution', 'Scatter plot', 'Correlations']) {
      await showTab(page, view)
      await visit(margin, `explore-${view}`)
    }
  }
)

test('fourteen classes, in Fit, Compare, Predict and the report', { tag: '@long' }, async ({ margin }) => {
  const { page } = margin
  await fitComplaints(margin, { target: names.outcome })
  await visitResults(margin, 'classes')
  await button(page, 'Save model').click()
  await page.getByRole('radio', { name: 'Linear' }).click()
  await untilIdle(margin)
  await button(page, 'Save model').click()
  await showTab(page, 'Compare')
  const ticks = page.getByRole('table', { name: 'Saved models' }).getByRole('checkbox')
  await expect(ticks).toHaveCount(2)
  for (const tick of await ticks.all()) await tick.check()
  await page.getByRole('grid', { name: 'Disputed rows' }).waitFor()
  await visit(margin, 'compare')
  await visitPredict(margin, 'classes')

  await margin.dialogs.save(margin.file('report.html'))
  await page.getByRole('button', { name: 'Export model' }).click()
  await page.getByRole('menuitem', { name: 'Report as a web page' }).click()
  await button(page, 'Export…').click()
  await expect(page.getByText('“report.html”.')).toBeVisible({ timeout: 90_000 })
  const [matrix] = /aria-label="Confusion matrix"[^]*?<\/svg>/.exec(
    readFileSync(margin.file('report.html'), 'utf8')
  )!
  const rowLabels = Array.from(matrix.matchAll(/text-anchor="end">([^<]*)/g), ([, label]) => label)
  expect(new Set(rowLabels).size).toBe(classes.length)
})

test('two classes, with their threshold and worth', { tag: '@long' }, async ({ margin }) => {
  await fitComplaints(margin, { target: names.escalated, probability: true })
  await expectAccessible(margin.page)
  await visitResults(margin, 'two')
  await button(margin.page.getByRole('tabpanel', { name: 'Fit' }), 'Help')
    .last()
    .click()
  await expect(margin.page.getByRole('article')).toContainText('KKT')
  await button(margin.page, 'Close').click()
  await visitDialog(margin, 'Replay the solver…')
  await visitDialog(margin, 'Export model', 'SQL query')
  await visitDialog(margin, 'Best…')
  await visitDialog(margin, 'Tune C and γ')
  await visitPredict(margin, 'two')
  await visitDialog(margin, 'Choose the columns…')
})

test('a number over time opens on its predictions over time', { tag: '@long' }, async ({ margin }) => {
  const split = { by: 'time', column: names.received } as const
  await fitComplaints(margin, { target: names.refund, split, interval: 0.9 })
  await expect(margin.page.getByRole('radio', { name: 'Over time' })).toBeChecked()
  await visitResults(margin, 'number')
  await visitPredict(margin, 'number')
})

test('the terms of a prediction are whole, for thirty features', { tag: '@long' }, async ({ margin }) => {
  await openFitTab(margin, sample('breast-cancer.csv'))
  await startTour(margin)
  await showTab(margin.page, 'Fit')
  await fitAndDraw(margin)
  await visit(margin, 'cancer-overview')
  await showTab(margin.page, 'Why')
  await enter(margin.page, 'Row', '3')
  await visit(margin, 'cancer-why')
})

test('unusual rows', { tag: '@long' }, async ({ margin }) => {
  await fitComplaints(margin, { task: 'outliers', target: '' })
  await visitResults(margin, 'unusual')
})

test(
  'Predict shows the text that a text model reads, beside its prediction',
  { tag: '@long' },
  async ({ margin }) => {
    const { page } = margin
    await openFitTab(margin, sample('support-messages.csv'))
    await startTour(margin)
    await showTab(page, 'Fit')
    await fitAndDraw(margin)
    await showTab(page, 'Importance')
    await visit(margin, 'text-Importance')
    await showTab(page, 'Predict')
    await page.getByRole('radio', { name: 'The held-out rows' }).click()
    await visit(margin, 'text-predict')
    await expect(page.getByRole('columnheader', { name: 'message' })).toBeInViewport({ ratio: 0.5 })
  }
)
