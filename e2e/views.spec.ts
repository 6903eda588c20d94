import { readFileSync } from 'node:fs'
import { expect, fitInput, type Margin, sample, test } from './harness'
import { fitAndDraw, lasso, openFitTab, untilIdle } from './harness/fit-tab'

const drawnModel = async ({ page }: Margin) =>
  Number(await page.locator('[data-model]').getAttribute('data-model'))

test('a quick drag of C ends on the last value’s model, with no job left running', async ({ margin }) => {
  const { page } = margin
  const dataset = await openFitTab(margin, sample('breast-cancer.csv'), {
    features: ['worst_radius', 'worst_texture']
  })
  await fitAndDraw(margin)
  await untilIdle(margin)
  // On a loaded machine the first fit can be slow enough to turn it off.
  await page.getByLabel('Refit as settings change').check()
  await page.evaluate(`{
    const views = document.querySelector('[data-model]')
    window.drawn = []
    new MutationObserver(() => drawn.push(Number(views.dataset.model))).observe(views, { attributeFilter: ['data-model'] })
  }`)

  const { x, y, width, height } = (await page.getByRole('slider', { name: /^C ·/ }).boundingBox())!
  await page.mouse.move(x + 0.45 * width, y + height / 2)
  await page.mouse.down()
  for (const share of [0.1, 0.8, 0.2, 0.62])
    await page.mouse.move(x + share * width, y + height / 2, { steps: 10 })
  await page.mouse.up()
  await untilIdle(margin)

  const cost = Number(await page.getByRole('textbox', { name: 'C', exact: true }).inputValue())
  const modelId = await drawnModel(margin)
  expect(cost).toBeGreaterThan(1)
  expect(await margin.call('model.find', { modelId })).toMatchObject({
    warmStarted: true,
    settings: { cost },
    status: { verdict: 'optimal' }
  })
  const drawn: number[] = await page.evaluate('drawn')
  expect(drawn).toEqual(drawn.toSorted((a, b) => a - b))
  const unsettled = async () =>
    (await margin.requests()).filter(({ outcome }) => !['done', 'cancelled'].includes(outcome))
  await expect.poll(unsettled).toEqual([])

  await page.getByRole('button', { name: 'Save model' }).click()
  await expect.poll(() => margin.call('model.list', { datasetId: dataset.id })).toHaveLength(1)
  const [saved] = await margin.call('model.list', { datasetId: dataset.id })
  const cold = await margin.call('fit.run', await fitInput(margin, dataset, saved.settings))
  expect(saved).toMatchObject({
    warmStarted: false,
    settings: { cost },
    status: cold.status,
    vectorsByCase: cold.vectorsByCase
  })
})

test('a view, its axes, slice and zoom outlast a refit and a restart, and it exports as a slide', async ({
  margin
}) => {
  await openFitTab(margin, sample('iris.csv'), { folds: 0 })
  const plot = await fitAndDraw(margin)
  const caption = () => margin.page.locator('.picture figcaption')
  let { page } = margin
  await page.getByRole('radio', { name: 'Principal plane' }).click()
  await page.getByRole('button', { name: 'Loadings' }).click()
  await expect(page.getByRole('region', { name: 'Loadings' }).getByRole('rowheader')).toHaveCount(4)
  await page.getByRole('radio', { name: 'Margin view' }).click()
  await page.getByLabel('Pair of classes').selectOption('versicolor')
  await expect(caption()).toContainText('each setosa and versicolor row')

  await page.getByRole('radio', { name: 'Features' }).click()
  await page.getByLabel('Horizontal axis').selectOption('x: petal_length')
  await page.getByLabel('Vertical axis').selectOption('y: sepal_width')
  await page.getByRole('button', { name: 'Slice' }).click()
  await page.getByRole('textbox', { name: 'petal_width' }).fill('0.7')
  await page.keyboard.press('Enter')
  await expect(caption()).toContainText('petal_width = 0.7')
  await plot.press('+')
  await expect(caption()).toContainText('out of view')
  const chosen = await caption().innerText()

  const before = await drawnModel(margin)
  await page.getByRole('radio', { name: 'Linear' }).click()
  await page.getByRole('button', { name: 'Fit', exact: true }).click()
  await expect.poll(() => drawnModel(margin)).toBeGreaterThan(before)
  await untilIdle(margin)
  ;({ page } = await margin.restart())
  await page.getByRole('tab', { name: 'Fit' }).click()
  await expect(page.getByRole('img', { name: 'species by petal_length and sepal_width' })).toBeVisible()
  await expect(caption()).toHaveText(chosen, { useInnerText: true })

  await margin.dialogs.save(margin.file('slide.png'))
  await caption().getByRole('button', { name: 'Export image' }).click()
  await expect(page.getByText('to “slide.png”.')).toBeVisible()
  const png = readFileSync(margin.file('slide.png'))
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([1920, 1080])
})

test('a lasso leads to the support vectors’ records, and a click to a row’s explanation', async ({
  margin
}) => {
  const { page } = margin
  const settings = { kernel: 'linear', cost: 1000, scale: 'none', holdout: 0, folds: 0 } as const
  await openFitTab(margin, sample('iris-sepals.csv'), settings)
  const plot = await fitAndDraw(margin)
  await lasso(plot, [0.01, 0.01, 0.99, 0.99])
  await expect(page.getByRole('group', { name: 'Selection' })).toContainText('38 rows selected')

  await page.getByRole('tab', { name: 'Support vectors' }).click()
  const table = page.getByRole('grid', { name: 'Support vectors' })
  await expect(table.getByRole('row', { selected: true })).toHaveCount(3)
  await margin.dialogs.save(margin.file('vectors.csv'))
  await page.getByRole('button', { name: 'Export the support vectors' }).click()
  await page.getByRole('menuitem', { name: 'CSV', exact: true }).click()
  await expect(page.getByText('to “vectors.csv”.')).toBeVisible()
  const lines = readFileSync(margin.file('vectors.csv'), 'utf8').trim().split('\n').slice(1)
  expect(lines.map((line) => parseInt(line)).sort((a, b) => a - b)).toEqual([4, 6, 22])

  await table.getByRole('rowheader', { name: '22', exact: true }).click()
  await page.getByRole('button', { name: 'Why this prediction?' }).click()
  const score = page.getByRole('table', { name: 'By column' }).getByRole('row', { name: /^Score/ })
  await expect(score).toContainText(/[+−](1\.00|0\.99)/)
  // Setosa, the rarer class, is the positive one, so the score is −(10/3 × 6 − 5 × 3 − 2).
  const boxes = page.getByRole('region', { name: 'The record’s values' }).getByRole('textbox')
  for (const [at, value] of ['6', '3'].entries()) await boxes.nth(at).fill(value)
  await page.keyboard.press('Enter')
  await expect(score).toContainText(/−(3\.0|2\.99)/)
  await expect(page.getByRole('table', { name: 'By column' }).getByRole('row')).toHaveCount(4)
  await page.getByText('How the pulls add up').click()
  await expect(page.getByRole('table', { name: 'By support vector' })).toContainText(/Score−(3\.00|2\.99)/)
})
